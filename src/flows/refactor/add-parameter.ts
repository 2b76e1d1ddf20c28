// Adds a parameter to a function, and an argument to its calls.
import { AgentError } from '../../core/errors';
import { isTestFile } from '../../core/locate/roles';
import {
  insertArgument,
  insertParameter,
  parseParameter,
  readListAt,
  type ListAt,
} from '../../core/refactor/parameters';
import type { AddParameter } from '../../core/refactor/refactoring';
import { isCode, type Site } from '../../core/refactor/sites';
import type { TextEdit } from '../../core/refactor/source';
import { showPath } from '../../core/text/quoting';
import { findAliasSites } from './aliases';
import type { RefactorDraft } from './draft';
import { findReferences, requireSure, sitesJudged } from './references';

export async function addParameter(
  draft: RefactorDraft,
  { parameter: text, argument, callers, ...symbol }: AddParameter,
): Promise<void> {
  const judged = await findReferences(draft, symbol);
  if (argument !== undefined) requireSure(draft, judged);
  const { references } = judged;
  const { declarations, dialect, name } = references;
  const parameter = parseParameter(
    text,
    /^(c|csharp|php)$/.test(dialect.family) || declarations[0].site.path.endsWith('.java'),
  );
  if (!parameter.isOptional && (argument === undefined || callers !== 'all'))
    throw new AgentError('usage', `${parameter.name} has no default, so every call needs an argument for it`, [
      'give it a default, or an argument for all callers',
    ]);
  const listAt = (site: Site, kind: 'parameters' | 'arguments'): Promise<ListAt | undefined> =>
    draft.fx.syntax.readTree(site.path, site.source.stored, (root) => readListAt(root, site, kind));
  const edits = new Map<string, Map<number, TextEdit[]>>();
  const record = ({ path, offset }: Site, made: TextEdit[]): void =>
    void edits.set(path, (edits.get(path) ?? new Map()).set(offset, made));

  const counts = new Set<number>();
  for (const { site, binding } of declarations.filter((one) => one.binding.kind === 'function')) {
    const list = await listAt(site, 'parameters');
    if (!list)
      throw new AgentError(
        'reply',
        `${showPath(site.path)}:${site.line}: ${name} has no list of parameters in brackets`,
      );
    const inner = site.facts?.uses.find(
      (use) =>
        use.kind === 'name' &&
        use.name === parameter.name &&
        use.line >= site.line &&
        use.scope.parent === binding.scope &&
        use.scope.kind === 'function' &&
        !site.facts?.bindings.some(
          (one) => one.scope === binding.scope && one.line > site.line && one.line <= use.line,
        ),
    );
    if (inner)
      throw new AgentError(
        'usage',
        `${showPath(inner.path)}:${inner.line}: ${name} already uses the name ${parameter.name}`,
        ['choose another name for the parameter'],
      );
    record(site, insertParameter(site, list, parameter));
    if (!binding.isPrototype && counts.size === 0)
      draft.doubt(site, `the body of ${name} does not use ${parameter.name} yet`);
    counts.add(list.items.filter((item) => !/^(void$|this\b|&?(mut )?self$)/.test(item.text)).length);
  }
  const [position, another] = counts;
  if (position === undefined)
    throw new AgentError('usage', `${name} is not a function`, [
      `for a class, name its constructor, as in ${name}.${dialect.constructorName ?? name}`,
    ]);
  if (another !== undefined && dialect.family !== 'python')
    throw new AgentError('reply', `${name} has overloads of several lengths`, ['edit each of them instead']);

  const isCaller = ({ path, bindings }: Site): boolean =>
    bindings.length === 0 && (callers === 'all' || isTestFile(path) === (callers === 'tests'));
  const uses =
    argument === undefined
      ? []
      : [...sitesJudged(judged, 'ours').filter(isCode), ...(await findAliasSites(draft, references))];
  if (argument !== undefined && name === dialect.constructorName)
    throw new AgentError(
      'reply',
      "the calls of a constructor are written with its class's name, and cannot be followed",
      ['give the parameter a default and no argument'],
    );
  for (const site of uses.filter(isCaller)) {
    const list = await listAt(site, 'arguments');
    if (list) record(site, insertArgument(site, list, parameter, argument ?? '', position));
    else if (!parameter.isOptional && !/^\s*(from|import|export)\b/.test(site.source.before(site.offset)))
      draft.doubt(site, `${name} is not called here, so whatever calls it gives no ${parameter.name}`);
  }
  for (const site of argument === undefined ? [] : sitesJudged(judged, 'doubtful').filter(isCode))
    draft.doubt(site, `this may be a call of ${name}, and was left as it is`);
  for (const [path, made] of edits) await draft.edit(await draft.open(path), [...made.values()].flat());
}
