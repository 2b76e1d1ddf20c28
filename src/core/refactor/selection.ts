// Chooses the top-level statements that leave a module.
import { AgentError } from '../errors';
import type { Binding } from '../names/facts';
import { escapeRegExp } from '../names/words';
import { shellWord, showPath } from '../text/quoting';
import { nearestWords } from '../text/wording';
import { isInAny, isPython, type Module, type Statement } from './layout';
import { covers, type ParsedSource } from './source';
import { isIndexFile } from './specifiers';

export interface MovedDefinitions {
  statements: Statement[];
  /** What they define. */
  names: Set<string>;
  /** Nothing of use would be left in the file. */
  isEverything: boolean;
}

function listDefined({ source, facts }: Module, { code, kind }: Statement): Binding[] {
  const isTop = ({ scope, target, name }: Binding): boolean =>
    scope === facts.top || (scope === facts.exported && !target && name !== 'default');
  return kind === 'other'
    ? facts.bindings.filter((binding) => isTop(binding) && covers(code, source.offsetOf(binding)))
    : [];
}

/** A statement that only completes a definition: `f.cache = {}`, `export default f`, or a variable's docstring. */
function completes(source: ParsedSource, { code }: Statement, name: string): boolean {
  const word = escapeRegExp(name);
  return new RegExp(`^(${word}(\\.[\\w$.]+|\\[.*\\])\\s*=[^=]|${word}\\s*[-+|]=|export default ${word};?$)`).test(
    source.slice(code),
  );
}

export function selectStatements(module: Module, wanted: readonly string[]): MovedDefinitions {
  const { source, layout } = module;
  const defined = new Map(
    layout.statements.map((statement) => [statement, listDefined(module, statement).map(({ name }) => name)]),
  );
  const all = new Set([...defined.values()].flat());
  const isAll = wanted.includes('*');
  const names = isAll ? all : new Set(wanted);
  for (const name of [...names].filter((one) => !all.has(one))) {
    const nearest = nearestWords(name, [...all]);
    const hint = name.includes('.')
      ? ['a member moves only with its class']
      : nearest.length > 0
        ? [`the nearest are: ${nearest.join(', ')}`]
        : [];
    throw new AgentError('usage', `${showPath(source.path)} does not define ${name} at its top level`, hint);
  }
  const statements: Statement[] = [];
  for (const [index, statement] of layout.statements.entries()) {
    const own = defined.get(statement) ?? [];
    const isPassedOn = layout.imports.some(
      ({ start, items }) => start === statement.code.start && items.every(({ isExport }) => isExport),
    );
    const isDocstring =
      isPython(module) &&
      /^r?['"]/.test(source.slice(statement.code)) &&
      statements.at(-1) === layout.statements[index - 1] &&
      statement.kind === 'other' &&
      index > 0;
    const isChosen = isAll
      ? statement.kind === 'other' || isPassedOn
      : own.some((name) => names.has(name)) ||
        isDocstring ||
        [...names].some((name) => completes(source, statement, name));
    if (!isChosen) continue;
    const others = [...new Set(own.filter((name) => !names.has(name)))];
    const place = `${showPath(source.path)}:${source.placeOf(statement.code.start).line}`;
    if (others.length > 0)
      throw new AgentError('reply', `${place}: the same statement also defines ${others.join(', ')}`, [
        `move them together: add ${others.map((name) => shellWord(`${source.path}::${name}`)).join(' ')}`,
      ]);
    statements.push(statement);
  }
  const shared = layout.statements.find((one) => !statements.includes(one) && isInAny(statements, one.code.start));
  if (shared)
    throw new AgentError(
      'reply',
      `${showPath(source.path)}:${source.placeOf(shared.code.start).line}: another statement shares this line`,
      ['put each on a line of its own first'],
    );
  const isNeeded = (one: Statement): boolean =>
    one.kind === 'other' ||
    layout.imports.some(({ start, items }) => start === one.code.start && items.every(({ isExport }) => isExport));
  const isPackage = isPython(module) && isIndexFile(source.path);
  return {
    statements,
    names,
    isEverything: !isPackage && layout.statements.every((one) => statements.includes(one) || !isNeeded(one)),
  };
}
