// Writes moved statements into their new module.
import { AgentError } from '../errors';
import { showPath } from '../text/quoting';
import { isInAny, isPython, listTopUses, runsAtLoad, type Module, type Statement } from './layout';
import type { MovedDefinitions } from './selection';
import { covers, type TextEdit } from './source';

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

export function insertCode(module: Module, before: Statement | undefined, code: string): TextEdit {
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

/** The moved statements as one text, with the comments between them where the whole file goes. */
export function writeMovedCode(
  { source, layout }: Module,
  { statements, isEverything }: MovedDefinitions,
  edits: readonly TextEdit[],
): string {
  const pieces = statements.map((statement, index) => {
    const previous = layout.statements[layout.statements.indexOf(statement) - 1];
    const isAdjacent = previous !== undefined && previous === statements[index - 1];
    const start = previous && (isAdjacent || isEverything) ? previous.end : statement.start;
    const text = source.excerpt({ start, end: statement.end }, edits).replace(/\n?$/, '\n');
    return isAdjacent ? text : `${source.path.endsWith('.py') ? '\n\n' : '\n'}${text.replace(/^\n+/, '')}`;
  });
  return pieces.join('').replace(/^\n+/, '');
}

/** What a new file starts with: the source's `'use strict'`, and its licence and docstring if the source goes. */
export function writeOpening({ source, layout }: Module, { isEverything }: MovedDefinitions): string {
  const end = layout.statements.find(({ kind }) => kind !== 'preamble')?.start ?? 0;
  const opening = isEverything
    ? source.text.slice(0, end).trimEnd()
    : (/^['"]use \w+['"];?$/m.exec(source.text.slice(0, end))?.[0] ?? '');
  return opening && `${opening}\n`;
}
