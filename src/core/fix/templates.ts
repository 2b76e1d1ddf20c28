// Lists one-step changes to a line of code: another operator, swapped operands, another variable, one more or less.
import type { LanguageName, SyntaxNode } from '../syntax/language';
import { contains, splitLines } from '../text/lines';
import { findInlineTests } from './inline-tests';

/** How often each kind is the right one, against a comparison that is off by one. */
const KINDS = {
  'another operator': 1,
  'the opposite function or value': 0.9,
  'swapped operands': 0.8,
  'one more or less': 0.7,
  'another variable': 0.5,
  'an operand dropped': 0.4,
  'a value bounded': 0.35,
  'a condition negated': 0.35,
};

export interface Mutation {
  line: number;
  /** The whole line afterwards, with its ending. */
  text: string;
  kind: keyof typeof KINDS;
  likelihood: number;
}

type Rewrite = [kind: Mutation['kind'], text: string, share?: number];

/** Each entry is followed by its likeliest replacements, the best first. */
const alternatives = (table: string): Map<string, string[]> =>
  new Map(table.split(/\s*;\s*/).map((row) => [row.split(' ')[0] ?? '', row.split(' ').slice(1)]));

const OPERATORS = alternatives(`< <= > >=; <= < >= ==; > >= < <=; >= > <= ==; == != <= >=; != == < >; === !== <= >=;
  !== === < >; + - *; - +; * + / **; / * % //; // / % *; % / //; ** *; && ||; || &&; and or; or and; & | ^; | & ^;
  ^ & |; << >>; >> <<; += -= = *=; -= += =; *= += /=; /= *=; &= |= ^=; |= &= ^=; ^= &= |=; ?? ||`);
const PAIRS = `min max; any all; some every; floor ceil; true false; True False; push unshift; pop shift; upper lower;
  toUpperCase toLowerCase; startswith endswith; startsWith endsWith; indexOf lastIndexOf; find rfind; lstrip rstrip;
  keys values; append extend; break continue; ++ --`.split(/\s*;\s*/);
const OPPOSITES = alternatives(PAIRS.flatMap((pair) => [pair, pair.split(' ').reverse().join(' ')]).join(';'));

const LIST = /^(argument_list|arguments|value_arguments|tuple|array|list|expression_list|pattern_list|array_pattern)$/;
const CALL = /^(call|call_expression|method_invocation|invocation_expression)$/;
const MEMBER = /^(attribute|member_expression|field_expression|selector_expression|field_access)$/;
const TAKES_NUMBER = /argument|subscript|index|slice|return|range|assignment$|declarator/;
const NOT_CODE = /string|comment|regex|import|decorator|annotation|attribute_item|^type|_type$|raise|throw/;

const isField = (node: SyntaxNode, ...fields: string[]): boolean =>
  fields.some((field) => node.parent?.childForFieldName(field)?.id === node.id);

function binaryParts({ children }: SyntaxNode): [SyntaxNode, string, SyntaxNode] | undefined {
  const [left, operator, right, more] = children;
  return left && operator && right && !more && !operator.isNamed && OPERATORS.has(operator.text)
    ? [left, operator.text, right]
    : undefined;
}

/** The names that a function takes or assigns, and the members that it uses. */
function namesIn(scope: SyntaxNode): { variables: Set<string>; members: Set<string> } {
  const isBound = (node: SyntaxNode): boolean =>
    /parameter|pattern|expression_list/.test(node.parent?.type ?? '') ||
    (/assignment|declara|^for/.test(node.parent?.type ?? '') && isField(node, 'left', 'name', 'pattern'));
  const names = scope.descendantsOfType(['identifier', 'property_identifier', 'field_identifier']);
  const texts = (nodes: SyntaxNode[]): Set<string> => new Set(nodes.map(({ text }) => text));
  return {
    variables: texts(names.filter((node) => isBound(node) && node.parent?.id !== scope.id)),
    members: texts(names.filter((node) => isField(node, 'attribute', 'property', 'field') && !isCallee(node.parent))),
  };
}

const isCallee = (node: SyntaxNode | null): boolean => !!node && isField(node, 'function');

function swap(node: SyntaxNode, a: SyntaxNode, b: SyntaxNode): string {
  const text = (from: number, to: number): string => node.text.slice(from - node.startIndex, to - node.startIndex);
  const [before, between] = [text(node.startIndex, a.startIndex), text(a.endIndex, b.startIndex)];
  return before + b.text + between + a.text + text(b.endIndex, node.endIndex);
}

function* rewriteOperation(node: SyntaxNode, language: LanguageName): Generator<Rewrite> {
  const [left, operator, right] = binaryParts(node) ?? [];
  if (!left || !operator || !right) return;
  const others = OPERATORS.get(operator)?.filter((other) => language === 'python' || other !== '//') ?? [];
  const gap = node.text.slice(left.text.length, node.text.length - right.text.length);
  for (const [at, other] of others.entries())
    yield ['another operator', left.text + gap.replace(operator, () => other) + right.text, at === 0 ? 1 : 0.6];
  if (/^[-+/%]$|^(\/\/|\*\*|<<|>>)$/.test(operator)) yield ['swapped operands', swap(node, left, right), 0.7];
  if (/^[-+]$/.test(operator) && right.text === '1') yield ['one more or less', left.text];
  else if (!/[<>=]/.test(operator)) for (const { text } of [left, right]) yield ['an operand dropped', text];
}

const MATH_PREFIX: Partial<Record<LanguageName, string>> = {
  python: '',
  javascript: 'Math.',
  typescript: 'Math.',
  java: 'Math.',
};

/** A computed value that should not be negative, or should only replace a smaller or a larger one. */
function* boundValue(node: SyntaxNode, language: LanguageName): Generator<Rewrite> {
  const [prefix, { text, parent }] = [MATH_PREFIX[language], node];
  const isAssigned = /^assignment|declarator/.test(parent?.type ?? '') && isField(node, 'right', 'value');
  if (prefix === undefined || !isAssigned || !/^[-+]$/.test(binaryParts(node)?.[1] ?? '')) return;
  const target = parent?.childForFieldName('left')?.text;
  for (const call of ['abs(', 'max(0, ', ...(target ? [`max(${target}, `, `min(${target}, `] : [])])
    yield ['a value bounded', `${prefix}${call}${text})`];
}

function* rewrite(node: SyntaxNode, language: LanguageName, scope: ReturnType<typeof namesIn>): Generator<Rewrite> {
  const { type, text, parent } = node;
  const parts = node.namedChildren;
  yield* rewriteOperation(node, language);
  yield* boundValue(node, language);
  const receiver = CALL.test(type) && node.childForFieldName('function')?.childForFieldName('object');
  const [argument, second] = (receiver && node.childForFieldName('arguments')?.namedChildren) || [];
  if (receiver && argument?.type === 'identifier' && !second && scope.variables.has(receiver.text))
    yield ['swapped operands', swap(node, receiver, argument), 0.6];
  if (node.children.length === 0)
    for (const other of OPPOSITES.get(text) ?? []) yield ['the opposite function or value', other];
  if (LIST.test(type) && parts.length <= 5)
    for (const [at, a] of parts.entries())
      for (const b of parts.slice(at + 1)) yield ['swapped operands', swap(node, a, b)];
  if (/^(0|[1-9]\d{0,8})$/.test(text))
    for (const step of [1, -1]) yield ['one more or less', String(Number(text) + step)];

  const isMemberName = isField(node, 'attribute', 'property', 'field');
  const isVariable = type === 'identifier' && !isMemberName && scope.variables.has(text) && !isField(node, 'name');
  const names = isVariable ? scope.variables : isMemberName && !isCallee(parent) ? scope.members : new Set<string>();
  // The more names there are to choose from, the less likely each is.
  const share = Math.min(1, 3 / names.size) * (isField(node, 'object') ? 0.6 : 1);
  if (!isCallee(node)) for (const other of names) yield ['another variable', other, share];

  const isValue = (isVariable || CALL.test(type) || MEMBER.test(type)) && !isField(node, 'function', 'object', 'array');
  const isCompared = !!parent && /^[<>=!]=*$/.test(binaryParts(parent)?.[1] ?? '');
  const isTarget = isField(node, 'left') || (parent?.type === 'subscript' && isField(node, 'value'));
  if (isValue && (isCompared || (TAKES_NUMBER.test(parent?.type ?? '') && !isTarget)))
    for (const sign of '+-') yield ['one more or less', `${text} ${sign} 1`, 0.65];

  if (/^(not_operator|unary_expression)$/.test(type) && /^(!|not\b)/.test(text) && parts[0])
    yield ['a condition negated', parts[0].text, 2];
  const condition = type === 'parenthesized_expression' ? parts[0] : node;
  if (isField(node, 'condition') && condition && !binaryParts(condition) && !/^(!|not\b)/.test(condition.text))
    yield [
      'a condition negated',
      text.replace(condition.text, (own) => `${language === 'python' ? 'not ' : '!'}${own}`),
    ];
}

/** The changes to these lines of `text`, each once. Strings, comments and tests are left alone. */
export function listMutations(
  root: SyntaxNode,
  language: LanguageName,
  text: string,
  wanted: readonly number[],
): Mutation[] {
  const lines = splitLines(text);
  const tests = findInlineTests(root, lines);
  const open = wanted.filter((line) => !tests.some((range) => contains(range, [line, line])));
  const found = new Map<string, Mutation>();
  const visit = (node: SyntaxNode, outer?: ReturnType<typeof namesIn>): void => {
    const [{ row, column }, end] = [node.startPosition, node.endPosition];
    if (NOT_CODE.test(node.type) || !open.some((line) => row < line && line <= end.row + 1)) return;
    const isFunction = /function|method|constructor/.test(node.type) && node.childForFieldName('body') !== null;
    const scope = outer ?? (isFunction ? namesIn(node) : undefined);
    const line = lines[row] ?? '';
    const start = column + (row === 0 && line.startsWith('\ufeff') ? 1 : 0);
    if (end.row === row && line.startsWith(node.text, start)) {
      for (const [kind, own, share = 1] of rewrite(
        node,
        language,
        scope ?? { variables: new Set(), members: new Set() },
      )) {
        const changed = line.slice(0, start) + own + line.slice(start + node.text.length);
        const [key, likelihood] = [`${row} ${changed}`, KINDS[kind] * share];
        if (changed !== line && likelihood > (found.get(key)?.likelihood ?? 0))
          found.set(key, { line: row + 1, text: changed, kind, likelihood });
      }
    }
    // To rename a parameter mends nothing, but its default may be wrong.
    const isName = (child: SyntaxNode): boolean => child.type === 'identifier' && /parameters$/.test(node.type);
    for (const child of node.children) if (!isName(child)) visit(child, scope);
  };
  visit(root);
  return [...found.values()];
}
