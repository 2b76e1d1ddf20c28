// Finds a definition that a change edits in its own file, and also writes into another.
import { baseName } from '../../text/paths';
import { showPath } from '../../text/quoting';
import type { GateAnnotation } from '../gate';
import { spellsOut } from '../instruction/mentions';
import type { Comparison } from './comparison';
import { hasCode, joinLines, type AnalysedText } from './version';

/** The top-level definitions of several lines, by name. */
const definitionsIn = ({ outline, lines }: AnalysedText): Map<string, { line: number; code: string }> =>
  new Map(
    outline?.definitions
      .filter(({ line, range }) => range[1] > line)
      .map(({ name, line, range }) => [
        name,
        { line, code: joinLines(lines.slice(line - 1, range[1]).filter(hasCode), 'code') },
      ]),
  );

export function findCopies(files: readonly Comparison[], instruction: string): GateAnnotation[] {
  const versions = files.map(({ path, before, after }) => ({
    path,
    old: definitionsIn(before),
    fresh: definitionsIn(after),
  }));
  return versions.flatMap(({ path, old, fresh }) =>
    [...fresh].flatMap(([name, { line, code }]) => {
      if (old.has(name) || spellsOut(instruction, baseName(path))) return [];
      const home = versions.find(
        (other) => other.old.has(name) && other.old.get(name)?.code !== code && other.fresh.get(name)?.code === code,
      );
      return home ? { path, line, message: `it copies ${name} from ${showPath(home.path)}; change it only there` } : [];
    }),
  );
}
