import { pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import { globMatcher, isGlob, isWithin } from '../core/paths';
import { mergePiles, withPile, type PileEntry } from '../core/session';
import { somePaths } from '../core/wording';
import type { Can } from '../effects';
import type { Read } from '../effects/read';
import { choose, chooseListed, noMatch, pileEntry, sendable } from '../flows/select';
import { defineCommand } from './define';
import { entryAt, LIST_OPTIONS, PILE_JSON, pileOutcome, SCOPE_SETTINGS } from './shared';

async function addition(
  fx: Can<'read' | 'input'>,
  typed: string[],
  readOnly: boolean,
  force: boolean,
): Promise<(pile: PileEntry[]) => PileEntry[]> {
  const listed = typed.includes('-') ? await chooseListed(fx, await fx.input.text('-')) : [];
  if (typed.join() === '-' && listed.length === 0) throw new AgentError('nothing', 'standard input names no file');
  const { paths, named } = await choose(
    fx,
    typed.filter((text) => text !== '-'),
  );
  const [scope, files] = await Promise.all([fx.read.scope(), fx.read.inspect([...new Set([...paths, ...listed])])]);
  const entries = sendable(fx, files, named, force).map((file) => pileEntry(scope, file, readOnly));
  if (entries.length === 0) throw noMatch(typed, force ? ['an ignored file must be named outright'] : []);
  const demoted = readOnly ? [] : pathsOf(entries.filter((entry) => entry.readOnly));
  if (demoted.length > 0) fx.ui.note(`read-only, by the file policy: ${somePaths(demoted)}`);
  // A folder or a pattern does not undo an earlier --read-only; naming the file does.
  return (pile) =>
    mergePiles(
      pile,
      entries,
      pile.filter((entry) => entry.readOnly && !named.has(entry.path)),
    );
}

function entriesToDrop(read: Read, pile: readonly PileEntry[], typed: string): PileEntry[] {
  if (/^\d+$/.test(typed)) return [entryAt(pile, typed)];
  const here = read.locate(typed);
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

export const pile = defineCommand({
  name: 'pile',
  summary: 'Print or change the files that will be sent',
  usage: ['', 'add [--read-only] [--force] PATH...', 'drop INDEX|PATH...', 'clear'],
  description: [
    'Every form prints the pile as it then is. PATH is a file, a folder or a git pathspec. With - it reads paths from stdin, by line or NUL, each from where you stand or from the root.',
    'A file that the policy would not let the model write joins as read-only. Ignored files, likely secrets and files with a git filter need --force, and are then read-only. Binary files and symlinks are never sent. Such a file is refused if you name it, and else skipped with a warning.',
  ],
  arity: [0, Infinity],
  options: {
    'read-only': { describe: 'The model may read these files but not change them' },
    force: { describe: 'Also add ignored files, likely secrets and filtered files' },
    ...LIST_OPTIONS,
  },
  settings: SCOPE_SETTINGS,
  needs: ['read', 'input', 'state'],
  json: PILE_JSON,
  examples: [
    ['git agent pile add --read-only README.md', 'Give the model a file as context.'],
    ['git diff --name-only | git agent pile add -', 'Add the files that you have changed.'],
    ['git agent pile drop 0', 'Take the first file out.'],
  ],
  run: async (fx, { args: [action, ...typed], flags }) => {
    const change = async (step: (pile: PileEntry[]) => PileEntry[]): Promise<PileEntry[]> =>
      (await fx.state.update((session) => withPile(session, step(session.pile)))).pile;
    if (action === undefined) return pileOutcome((await fx.state.load()).pile, flags);
    if (action === 'clear' && typed.length === 0) return pileOutcome(await change(() => []), flags);
    if (action === 'add' && typed.length > 0) {
      return pileOutcome(await change(await addition(fx, typed, flags['read-only'], flags.force)), flags);
    }
    if (action === 'drop' && typed.length > 0) {
      const without = (entries: PileEntry[]): PileEntry[] => {
        const dropped = new Set(typed.flatMap((text) => entriesToDrop(fx.read, entries, text)));
        return entries.filter((entry) => !dropped.has(entry));
      };
      return pileOutcome(await change(without), flags);
    }
    throw new AgentError('usage', 'pile takes add PATH..., drop INDEX|PATH... or clear', ['see git agent pile -h']);
  },
});
