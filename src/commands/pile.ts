import { filesByPath, pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import { splitLines, subtractRanges } from '../core/lines';
import { globMatcher, isGlob, isWithin } from '../core/paths';
import { withPile, type Parts, type PileEntry } from '../core/session';
import { somePaths } from '../core/wording';
import type { Can } from '../effects';
import type { Read } from '../effects/read';
import { partTyped, resolveParts } from '../flows/parts';
import { joinedEntry, pileAsItStands } from '../flows/pile';
import { choose, chooseListed, noMatch, pileEntry, sendable } from '../flows/select';
import { defineCommand, type Outcome } from './define';
import { entryAt, LIST_OPTIONS, PART_HELP, PILE_JSON, pileOutcome, SCOPE_SETTINGS } from './shared';

type Step = (pile: PileEntry[]) => PileEntry[] | Promise<PileEntry[]>;

async function addition(
  fx: Can<'read' | 'syntax' | 'input'>,
  typed: string[],
  readOnly: boolean,
  force: boolean,
): Promise<Step> {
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
  if (demoted.length > 0) fx.ui.note(`read-only, by the file policy: ${somePaths(demoted)}`);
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

const removal =
  (fx: Can<'read' | 'syntax'>, typed: readonly string[]): Step =>
  async (pile) => {
    const specs = typed.map((text) => partTyped(fx.read, text));
    const dropped = new Set(typed.flatMap((text, index) => (specs[index] ? [] : entriesToDrop(fx.read, pile, text))));
    const partSpecs = specs.filter((spec) => spec !== undefined);
    for (const { path } of partSpecs) entriesToDrop(fx.read, pile, `:/${path}`);
    const parts = await resolveParts(fx, partSpecs);
    return pile.flatMap((entry) => (dropped.has(entry) ? [] : withoutParts(entry, parts.get(entry.path))));
  };

export const pile = defineCommand({
  name: 'pile',
  summary: 'Print or change the files that will be sent',
  usage: ['', 'add [--read-only] [--force] PATH...', 'drop INDEX|PATH...', 'clear'],
  description: [
    'Every form prints the pile as it then is. PATH is a file, a folder or a git pathspec. With - it reads paths from stdin, by line or NUL, each from where you stand or from the root.',
    `${PART_HELP} A piled part follows its text as the file changes.`,
    'A file that the policy would not let the model write joins as read-only. Ignored files, likely secrets and files with a git filter need --force, and are then read-only. Binary files and symlinks are never sent. Such a file is refused if you name it, and else skipped with a warning.',
  ],
  arity: [0, Infinity],
  options: {
    'read-only': { describe: 'The model may read these files but not change them' },
    force: { describe: 'Also add ignored files, likely secrets and filtered files' },
    ...LIST_OPTIONS,
  },
  settings: SCOPE_SETTINGS,
  needs: ['read', 'syntax', 'input', 'state'],
  json: PILE_JSON,
  examples: [
    ['git agent pile add --read-only README.md', 'Give the model a file as context.'],
    ['git diff --name-only | git agent pile add -', 'Add the files that you have changed.'],
    ['git agent pile add src/parse.js::tokenize', 'Add one function of a large file.'],
    ['git agent pile drop 0', 'Take the first file out.'],
  ],
  run: async (fx, { args: [action, ...typed], flags }) => {
    const change = (step: Step): Promise<Outcome> =>
      fx.state.locked(async (session, write) => {
        const next = withPile(session, await step(await pileAsItStands(fx, session.pile)));
        if (next !== session) await write(next);
        return pileOutcome(next.pile, flags);
      });
    if (action === undefined) return pileOutcome(await pileAsItStands(fx, (await fx.state.load()).pile), flags);
    if (action === 'clear' && typed.length === 0) return change(() => []);
    if (action === 'add' && typed.length > 0) return change(await addition(fx, typed, flags['read-only'], flags.force));
    if (action === 'drop' && typed.length > 0) return change(removal(fx, typed));
    throw new AgentError('usage', 'pile takes add PATH..., drop INDEX|PATH... or clear', ['see git agent pile -h']);
  },
});
