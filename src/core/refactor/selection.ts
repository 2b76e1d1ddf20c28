// Chooses the top-level statements that leave a module, and the place where they go in another.
import { AgentError } from '../errors';
import type { Binding } from '../names/facts';
import { escapeRegExp } from '../names/words';
import { shellWord, showPath } from '../text/quoting';
import { nearestWords } from '../text/wording';
import { isInAny, isPython, listTopUses, runsAtLoad, type Module, type Statement } from './layout';
import { covers, type Edit, type Source } from './source';
import { isIndexFile } from './specifiers';

export interface Selection {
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
function completes(source: Source, { code }: Statement, name: string): boolean {
  const word = escapeRegExp(name);
  return new RegExp(`^(${word}(\\.[\\w$.]+|\\[.*\\])\\s*=[^=]|${word}\\s*[-+|]=|export default ${word};?$)`).test(
    source.slice(code),
  );
}

export function selectStatements(module: Module, wanted: readonly string[]): Selection {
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

/**
 * The statement that moved code goes before; undefined for the end. Where the destination imported that code, its own
 * top level may run it, so the code goes as high as what it `needs` at load time allows.
 */
export function findPlace(
  module: Module,
  names: ReadonlySet<string>,
  needs: ReadonlySet<string>,
): Statement | undefined {
  const { source, layout, facts } = module;
  const { statements } = layout;
  const indexAt = (offset: number): number => statements.findIndex((one) => covers(one, offset));
  const lowest = Math.max(
    -1,
    ...[...needs]
      .flatMap((name) => facts.top.bindings.get(name) ?? [])
      .map((binding) => indexAt(source.offsetOf(binding))),
  );
  const uses = listTopUses(module).filter(
    ({ name, offset }) => names.has(name) && !isInAny(layout.exportLists, offset),
  );
  const early = uses.find(({ offset }) => runsAtLoad(layout, offset) && indexAt(offset) <= lowest);
  if (early)
    throw new AgentError(
      'reply',
      `${showPath(source.path)}:${source.placeOf(early.offset).line}: ${early.name} is used here, above what it needs from this file`,
      ['reorder the file first, or choose another'],
    );
  const first = statements.findIndex(({ kind }) => kind === 'other');
  if (uses.length > 0 && first >= 0) return statements[Math.max(lowest + 1, first)];
  const isClosing = ({ code, kind }: Statement): boolean =>
    /^if __name__\b|^if \(require\.main\b|^module\.exports\s*=|^export default [\w$]+;?$/.test(source.slice(code)) ||
    kind === 'exports';
  const last = statements.findLastIndex((one) => !isClosing(one));
  return first >= 0 ? statements[Math.max(lowest, last) + 1] : undefined;
}

export function insertCode(module: Module, before: Statement | undefined, code: string): Edit {
  const { text } = module.source;
  const isDefinition = (line: string): boolean => /^(#.*\n)*(@|class |(async )?def )/.test(line);
  const end = before?.start ?? text.length;
  const start = end - (/\n*$/.exec(text.slice(Math.max(0, end - 9), end))?.[0].length ?? 0);
  const isSpaced = (neighbour: Statement | undefined): boolean =>
    isPython(module) &&
    (/^(@|class |(async )?def )/m.test(code) || (!!neighbour && isDefinition(module.source.slice(neighbour))));
  const above =
    start === 0 ? '' : isSpaced(module.layout.statements.findLast((one) => one.start < end)) ? '\n\n\n' : '\n\n';
  return { start, end, text: `${above}${code.trimEnd()}\n${before ? (isSpaced(before) ? '\n\n' : '\n') : ''}` };
}
