// Makes a Python method into a function at the top level of its file, and mends its calls.
import { AgentError } from '../../core/errors';
import { enclosingScope } from '../../core/names/facts';
import { readStyle } from '../../core/refactor/import-style';
import { isInAny } from '../../core/refactor/layout';
import { insertInList, removeFromList, wholeLines } from '../../core/refactor/lists';
import { readListAt } from '../../core/refactor/parameters';
import { findMangled, shiftBlock, type PythonBlock } from '../../core/refactor/python-functions';
import type { SymbolName } from '../../core/refactor/refactoring';
import { checkDynamicUses, checkFixedName, findForeignBase } from '../../core/refactor/rename';
import { isCode, type Site } from '../../core/refactor/sites';
import { covers, insertAt, replaceExtent, type TextEdit } from '../../core/refactor/source';
import { dottedNameOf } from '../../core/refactor/specifiers';
import { groupBy } from '../../core/reply/text';
import { showPath } from '../../core/text/quoting';
import type { RefactorDraft } from './draft';
import { addImports, readBlock, readModule } from './modules';
import { ambiguityError, findReferences, requireSure, sitesJudged } from './references';

/** What becomes of the parameter for the object: a static method has none, and one that is never read goes. */
type Receiver = 'none' | 'dropped' | 'passed';

function whyBound(block: PythonBlock, overrides: boolean): string | undefined {
  const decorator = block.decorators.find(({ text }) => text.trim() !== '@staticmethod');
  const name = findMangled(block) ?? block.names.find((one) => one === 'super' || one === '__class__');
  if (overrides) return 'another class defines it too, and the object decides which one runs';
  return decorator ? `it has the decorator ${decorator.text.trim()}` : name && `it uses ${name}`;
}

/** Undefined where the use cannot be written without the class. */
async function mendUse(
  { fx }: RefactorDraft,
  site: Site,
  receiver: Receiver,
  className: string,
): Promise<TextEdit[] | undefined> {
  const { source, offset } = site;
  const [, object] = /(?<![\w.)\]])([\w.]+)\.$/.exec(source.before(offset)) ?? [];
  if (object === undefined || !isCode(site)) return undefined;
  const cut = { start: offset - object.length - 1, end: offset, text: '' };
  if (receiver === 'none') return [cut];
  if (`.${object}`.endsWith(`.${className}`)) return receiver === 'passed' ? [cut] : undefined;
  if (receiver === 'dropped') return [cut];
  const call = await fx.syntax.readTree(site.path, source.stored, (root) => readListAt(root, site, 'arguments'));
  return call && !call.bare ? [cut, ...insertInList(source, call.items, object, 0, call.close)] : undefined;
}

export async function moveOutOfClass(draft: RefactorDraft, symbol: Required<SymbolName>): Promise<void> {
  const { start } = draft;
  const judged = await findReferences(draft, symbol);
  const { references } = judged;
  const { name, declarations } = references;
  const [{ site: home, binding }] = declarations;
  const { path, source } = home;
  const className = binding.scope.name ?? '';
  const block = await readBlock(draft, source, home.offset);
  const isNested = enclosingScope(binding.scope.parent, 'class', 'function') !== undefined;
  if (block?.kind !== 'function' || binding.scope.kind !== 'class' || isNested)
    throw new AgentError('usage', `${symbol.name} is not a method of a top-level class`);
  checkFixedName(references);
  const bound = whyBound(block, declarations.length > 1);
  if (bound)
    throw new AgentError('reply', `${showPath(path)}:${home.line}: ${name} cannot leave its class, since ${bound}`, [
      'move the whole class instead',
    ]);
  requireSure(draft, judged);
  await start.run(() => checkDynamicUses(references));
  const ours = sitesJudged(judged, 'ours');
  const base = await start.run(() => findForeignBase(references, ours.filter(isCode)));
  if (base) draft.doubt(home, `if ${name} overrides a member of ${base}, it no longer does`);

  const [self] = block.parameters;
  const selfName = /^\w+/.exec(self?.text ?? '')?.[0];
  const isRead = block.names.filter((one) => one === selfName).length !== 1;
  const receiver: Receiver = block.decorators.length > 0 ? 'none' : isRead ? 'passed' : 'dropped';
  const uses = ours.filter((site) => site !== home && site.context !== 'comment' && site.context !== 'text');
  const mended = new Map<Site, TextEdit[] | undefined>();
  for (const site of uses) mended.set(site, await mendUse(draft, site, receiver, className));
  const stuck = uses.filter((site) => !mended.get(site));
  if (stuck.length > 0)
    throw ambiguityError(`these places need ${name} to be a method`, stuck, ['make each a plain call first']);
  for (const site of [...sitesJudged(judged, 'doubtful'), ...ours.filter(({ context }) => context === 'text')])
    draft.doubt(site, `${name} is no longer a method of ${className}`);

  const byFile = groupBy(uses, (site) => site.path);
  for (const holder of new Set([path, ...byFile.keys()])) {
    const module = await readModule(draft, holder);
    const { bindings, uses: named } = module.facts;
    const rival =
      bindings.find((one) => one.name === name && !/class|object/.test(one.scope.kind)) ??
      named.find((one) => one.name === name && one.kind === 'name');
    if (rival) throw new AgentError('usage', `${showPath(holder)}:${rival.line}: the name ${name} is taken`);
    const edits = (byFile.get(holder) ?? []).flatMap((site) => mended.get(site) ?? []);
    if (holder !== path) {
      await draft.edit(module.source, edits);
      const specifier = await start.run(() => dottedNameOf(start.project, path));
      await addImports(draft, holder, [{ specifier, name, local: name }], readStyle(module));
      continue;
    }
    const indent = source.indentAt(block.head);
    const inner = [
      ...block.decorators.map((decorator) => replaceExtent(wholeLines(source, decorator))),
      ...(receiver === 'dropped' && self ? removeFromList(source, block.parameters, [self]) : []),
      ...edits,
    ];
    const shifts = shiftBlock(source, block, indent, '').filter((shift) => !isInAny(inner, shift.start));
    const code = source.excerpt(block, [...inner, ...shifts]);
    // The class's first statement takes the blank lines below it along.
    const gap = source.text[block.start - 2] === ':' ? source.text.slice(block.end).search(/[^\n]/) : 0;
    // Above the class, since the class's own body or the code below it may call the function while the file loads.
    const above = module.layout.statements.find((statement) => covers(statement, home.offset))?.start ?? 0;
    await draft.edit(source, [
      insertAt(above, `${code.trimEnd()}\n\n\n`),
      block.isAlone ? replaceExtent(block, `${indent}pass\n`) : replaceExtent({ ...block, end: block.end + gap }),
      ...edits.filter((edit) => !covers(block, edit.start)),
    ]);
  }
}
