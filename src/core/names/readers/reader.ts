// Walks a syntax tree by its grammar's table, and collects the file's facts.
import type { LanguageName, SyntaxNode } from '../../syntax/language';
import type { Binding, CallShape, FileFacts, NameLocation, LexicalScope, Use } from '../facts';
import { partsOf, selectNode, selectAll, textBefore, type Grammar } from './grammar';

/** The fields of a pattern that are read, not bound: a default value, a key or a type. */
const UNBOUND_FIELDS = ['right', 'key', 'type', 'default_value', 'condition'];
const SPELLED_NAME = /^:?([A-Za-z_]\w*[?!]?)$/;
const LONGEST_RECEIVER = 200;

export class Reader {
  readonly facts: FileFacts;
  /** Holds the members of unknown objects. */
  readonly loose: LexicalScope;
  /** The nodes that are already read, with the use that each gave. */
  private readonly done = new Map<number, Use | undefined>();

  constructor(
    private readonly grammar: Grammar,
    private readonly path: string,
    language: LanguageName,
    hasErrors: boolean,
  ) {
    const top: LexicalScope = { kind: 'module', path, bindings: new Map(), sources: [] };
    const [assumed, spelled] = [new Set<string>(), new Set<string>()];
    this.facts = {
      path,
      language,
      top,
      exported: top,
      bindings: [],
      uses: [],
      classes: [],
      assumed,
      spelled,
      hasErrors,
    };
    this.loose = this.open('object', undefined);
  }

  private placeOf({ startPosition }: SyntaxNode): NameLocation {
    return { path: this.path, line: startPosition.row + 1, column: startPosition.column + 1 };
  }

  open(kind: LexicalScope['kind'], parent: LexicalScope | undefined, name?: string): LexicalScope {
    const scope: LexicalScope = { kind, path: this.path, name, parent, bindings: new Map(), sources: [] };
    if (kind === 'class') this.facts.classes.push(scope);
    return scope;
  }

  skip(node: SyntaxNode | undefined): void {
    if (node && !this.done.has(node.id)) this.done.set(node.id, undefined);
  }

  assume(text: string): true {
    for (const word of text.match(/[\w$]+/g) ?? []) this.facts.assumed.add(word);
    return true;
  }

  bind(node: SyntaxNode, scope: LexicalScope, rest: Partial<Binding> = {}): Binding {
    const kind = rest.target ? 'alias' : 'variable';
    const binding: Binding = { name: rest.name ?? node.text, kind, scope, ...this.placeOf(node), ...rest };
    const namesakes = scope.bindings.get(binding.name);
    if (namesakes) namesakes.push(binding);
    else scope.bindings.set(binding.name, [binding]);
    this.facts.bindings.push(binding);
    this.skip(node);
    return binding;
  }

  /** Binds each name of a pattern. Its other parts are left to be visited. */
  bindPattern(node: SyntaxNode | undefined, scope: LexicalScope, rest: Partial<Binding> = {}): void {
    if (!node || this.done.has(node.id)) return;
    if (this.grammar.patterns?.has(node.type)) {
      const unbound = UNBOUND_FIELDS.map((field) => selectNode(node, field)?.id);
      for (const part of partsOf(node)) if (!unbound.includes(part.id)) this.bindPattern(part, scope);
    } else if (this.grammar.names.has(node.type) || node.namedChildren.length === 0) this.bind(node, scope, rest);
  }

  use(node: SyntaxNode, kind: Use['kind'], scope: LexicalScope, rest: Partial<Use> = {}): Use {
    const use: Use = { kind, name: rest.name ?? node.text, scope, ...this.placeOf(node), ...rest };
    if (kind === 'name' || kind === 'member' || kind === 'module') this.facts.uses.push(use);
    this.done.set(node.id, use);
    return use;
  }

  /** A receiver that has no node of its own. */
  implied(near: SyntaxNode, kind: Use['kind'], scope: LexicalScope): Use {
    return { kind, name: kind, scope, ...this.placeOf(near) };
  }

  /** Reads a node once. Gives the use that it amounts to, if it is a name, a member or a call of one. */
  visit(node: SyntaxNode | undefined, scope: LexicalScope): Use | undefined {
    if (!node) return undefined;
    if (this.done.has(node.id)) return this.done.get(node.id);
    const use = this.readNode(node, node.type, scope) ?? this.done.get(node.id);
    this.done.set(node.id, use);
    return use;
  }

  visitChildren(node: SyntaxNode, scope: LexicalScope): true {
    for (const child of node.namedChildren) this.visit(child, scope);
    return true;
  }

  private readNode(node: SyntaxNode, type: string, scope: LexicalScope): Use | undefined {
    const { grammar } = this;
    if (type === 'ERROR') return void this.assume(node.text);
    if (grammar.ignored?.has(type) || grammar.read?.(node, type, scope, this)) return undefined;
    if (grammar.selves.has(type)) return this.use(node, type.includes('super') ? 'super' : 'self', scope);
    if (grammar.names.has(type)) {
      const name = node.text;
      if (grammar.selves.has(name)) return this.use(node, 'self', scope);
      return name === '' ? undefined : this.use(node, 'name', scope, { name, isType: grammar.types?.has(type) });
    }
    if (grammar.functions.has(type)) return void this.readFunction(node, scope);
    if (grammar.classes[type]) return void this.readClass(node, scope);
    if (/^string_(content|fragment)$|_symbol$/.test(type)) {
      const spelled = SPELLED_NAME.exec(node.text)?.[1];
      if (spelled) this.facts.spelled.add(spelled);
    }
    const inner = grammar.blocks?.has(type) ? this.open('block', scope) : scope;
    const [label, bound, key] = [grammar.labels?.[type], grammar.binds[type], grammar.keys?.[type]];
    if (label) for (const child of selectAll(node, label)) this.skip(child);
    if (key) for (const child of selectAll(node, key)) this.bindPattern(child, this.loose);
    if (bound) this.readDeclaration(node, selectAll(node, bound), inner);
    const use = this.readExpression(node, type, inner);
    this.visitChildren(node, inner);
    return use;
  }

  private readDeclaration(node: SyntaxNode, patterns: SyntaxNode[], scope: LexicalScope): void {
    const typeNode =
      selectNode(node, 'type') ??
      (node.type === 'variable_declarator' ? selectNode(node.parent ?? node, 'type') : undefined);
    const type = this.visit(typeNode, scope);
    for (const pattern of patterns) this.bindPattern(pattern, scope, { type });
  }

  private readExpression(node: SyntaxNode, type: string, scope: LexicalScope): Use | undefined {
    const [member, call, wrapped] = [
      this.grammar.members[type],
      this.grammar.calls[type],
      this.grammar.wrappers?.[type],
    ];
    if (wrapped) return this.visit(selectNode(node, wrapped), scope);
    const accessed = member && this.readMember(selectNode(node, member[0]), selectNode(node, member[1]), scope);
    if (!call) return accessed;
    const callee = accessed ?? this.visit(selectNode(node, call[0]), scope);
    const args = this.readArguments(selectNode(node, call[1]));
    // In `f()()`, the second call is of a result.
    if (!callee || callee.call) return undefined;
    callee.call = args;
    return callee;
  }

  readMember(object: SyntaxNode | undefined, written: SyntaxNode | undefined, scope: LexicalScope): Use | undefined {
    const wrapped = written && this.grammar.wrappers?.[written.type];
    const name = wrapped ? selectNode(written, wrapped) : written;
    if (!object || !name || name.namedChildren.length > 0 || !/^[#\p{L}_$]/u.test(name.text)) return undefined;
    const receiver = this.visit(object, scope) ?? this.implied(object, 'value', scope);
    const receiverText = object.endIndex - object.startIndex <= LONGEST_RECEIVER ? object.text : undefined;
    return this.use(name, 'member', scope, { receiver, receiverText });
  }

  private readArguments(list: SyntaxNode | undefined): CallShape {
    const call: CallShape = { positional: 0, keywords: [], hasSpread: false };
    if (list && !/argument/.test(list.type)) return { ...call, hasSpread: true };
    const parts = partsOf(list);
    if (parts.length === 1 && parts[0]?.type === 'call_expression') call.hasLoneCall = true;
    for (const argument of parts) {
      const keyword = this.grammar.keywordOf?.(argument);
      this.skip(keyword);
      const types = [argument.type, ...(argument.type.endsWith('argument') ? [selectNode(argument, '#0')?.type] : [])];
      if (types.some((type = '') => type === 'ERROR' || this.grammar.spreads?.has(type))) call.hasSpread = true;
      else if (keyword) call.keywords.push(keyword.text);
      else if (argument.type !== 'block_argument') call.positional++;
    }
    return call;
  }

  /** `name` is bound in `home`, while the body sees `scope`. */
  readFunction(
    node: SyntaxNode,
    scope: LexicalScope,
    name = selectNode(node, 'name'),
    home = scope,
  ): Binding | undefined {
    const inner = this.open('function', scope);
    const isNamed = name && name.namedChildren.length === 0;
    const parameters = isNamed ? this.grammar.parametersOf(node) : undefined;
    const binding = isNamed ? this.bind(name, home, { kind: 'function', parameters }) : undefined;
    if (isNamed && home.kind === 'class' && this.grammar.overrides?.test(textBefore(node, name)))
      this.use(name, 'member', home, { receiver: this.implied(name, 'super', home) });
    this.grammar.refine?.(node, inner, binding, this);
    for (const pattern of selectAll(node, this.grammar.binds[node.type] ?? 'parameters'))
      this.bindPattern(pattern, inner);
    this.visitChildren(node, inner);
    this.skip(node);
    return binding;
  }

  readClass(node: SyntaxNode, scope: LexicalScope, name = selectNode(node, 'name')): LexicalScope {
    const body = this.open('class', scope, name?.text);
    const binding = name && this.bind(name, scope, { kind: 'class', body });
    // Type parameters are in scope in the bases, and members are not.
    body.parent = this.open('block', scope);
    this.visit(selectNode(node, 'type_parameters') ?? selectNode(node, '@type_parameter_list'), body.parent);
    for (const selector of this.grammar.classes[node.type] ?? [])
      for (const list of selectAll(node, selector)) this.readBases(list, body, body.parent);
    this.grammar.refine?.(node, body, binding, this);
    this.visitChildren(node, body);
    return body;
  }

  private readBases(list: SyntaxNode, body: LexicalScope, scope: LexicalScope): void {
    for (const base of partsOf(list)) {
      if (/_(clause|list|specifiers?)$/.test(base.type)) this.readBases(base, body, scope);
      else if (base.type !== 'type_arguments')
        body.sources.push(this.visit(base, scope) ?? this.implied(base, 'value', scope));
    }
  }
}
