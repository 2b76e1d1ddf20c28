// Adds files to the pile, and drops them from it.
import { filesByPath, pathsOf } from '../../core/task/changes';
import { AgentError } from '../../core/errors';
import { splitLines, subtractRanges } from '../../core/text/lines';
import { globMatcher, isGlob, isWithin } from '../../core/text/paths';
import type { PileEntry } from '../../core/session/session';
import type { Parts } from '../../core/task/files';
import { somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';
import type { Read } from '../../effects/read';
import { choose, chooseListed } from '../view/choose';
import { partTyped, resolveParts } from '../view/parts';
import { entryAt, joinedEntry, pileEntry } from './pile';
import { noMatch, sendable } from '../view/sendable';

export type PileChange = (pile: PileEntry[]) => PileEntry[] | Promise<PileEntry[]>;

export async function addition(
  fx: Can<'read' | 'syntax' | 'input'>,
  typed: string[],
  readOnly: boolean,
  force: boolean,
): Promise<PileChange> {
  const listed = typed.includes('-') ? await chooseListed(fx, await fx.input.text('-')) : { paths: [], parts: [] };
  if (typed.join() === '-' && listed.paths.length + listed.parts.length === 0)
    throw new AgentError('nothing', 'standard input names no file');
  const { paths, named, parts } = await choose(fx, [...typed.filter((text) => text !== '-'), ...listed.parts]);
  const [scope, files] = await Promise.all([
    fx.read.scope(),
    fx.read.inspect([...new Set([...paths, ...listed.paths])]),
  ]);
  const outright = new Set([...named, ...listed.paths]);
  const entries = sendable(fx, files, named, force).map((file) => ({
    ...pileEntry(scope, file, { readOnly, isNamed: named.has(file.path) }),
    parts: parts.get(file.path),
  }));
  if (entries.length === 0) throw noMatch(typed, force ? ['an ignored file must be named outright'] : []);
  const demoted = readOnly ? [] : pathsOf(entries.filter((entry) => entry.readOnly));
  if (demoted.length > 0)
    fx.ui.note(`read-only, by the file policy (agent.dir is ${scope.dirs.join(', ')}): ${somePaths(demoted)}`);
  return (pile) => {
    const merged = filesByPath(pile);
    for (const entry of entries) {
      const earlier = merged.get(entry.path);
      // A folder or a pattern does not undo an earlier --read-only; naming the file does.
      if (!earlier?.readOnly || outright.has(entry.path)) merged.set(entry.path, joinedEntry(earlier, entry));
    }
    return [...merged.values()];
  };
}

function withoutParts(entry: PileEntry, dropped: Parts | undefined): PileEntry[] {
  if (!dropped) return [entry];
  const { text } = dropped;
  const ranges = subtractRanges(entry.parts?.ranges ?? [[1, splitLines(text).length]], dropped.ranges);
  const context = subtractRanges(entry.parts?.readOnlyRanges ?? [], dropped.ranges);
  if (ranges.length > 0) return [{ ...entry, parts: { text, ranges, readOnlyRanges: context } }];
  return context.length > 0 ? [{ ...entry, readOnly: true, parts: { text, ranges: context } }] : [];
}

function entriesToDrop(read: Read, pile: readonly PileEntry[], typed: string): PileEntry[] {
  if (/^\d+$/.test(typed)) return [entryAt(pile, typed)];
  const here = read.locate(typed.startsWith(':/') ? read.root + typed.slice(1) : typed);
  // The root's spelling is what `pile` and the hints print.
  const readings = [
    (path: string) => here !== undefined && typed !== '' && isWithin(here, path),
    (path: string) => path === typed,
    ...(isGlob(typed) ? [globMatcher(typed.includes('/') ? (here ?? typed) : typed)] : []),
  ];
  const found = readings
    .map((matches) => pile.filter(({ path }) => matches(path)))
    .find((entries) => entries.length > 0);
  if (found) return found;
  throw new AgentError('usage', `'${typed}' is not in the pile`, ['git agent pile lists it']);
}

export const removal =
  (fx: Can<'read' | 'syntax'>, typed: readonly string[]): PileChange =>
  async (pile) => {
    const specs = typed.map((text) => partTyped(fx.read, text));
    const dropped = new Set(typed.flatMap((text, index) => (specs[index] ? [] : entriesToDrop(fx.read, pile, text))));
    const partSpecs = specs.filter((spec) => spec !== undefined);
    for (const { path } of partSpecs) entriesToDrop(fx.read, pile, `:/${path}`);
    const parts = await resolveParts(fx, partSpecs);
    return pile.flatMap((entry) => (dropped.has(entry) ? [] : withoutParts(entry, parts.get(entry.path))));
  };
