// Loads the conflicted files that may be resolved, and says why each of the others may not.
import { isRegular } from '../../core/merge/tree';
import { type Refusal, type Scope } from '../../core/policy/scope';
import { looksSecret, whyUnsendable, WITHHELD } from '../../core/policy/sending';
import { readMarkedFile, type MarkedFile } from '../../core/resolve/conflict';
import { toLines } from '../../core/resolve/markers';
import { sameLines } from '../../core/reply/text';
import { filesByPath, pathsOf } from '../../core/task/changes';
import type { Can } from '../../effects';
import type { Unmerged } from '../../effects/history';
import type { LoadedFile } from '../../effects/read';

export interface ConflictedFile extends MarkedFile {
  mode: LoadedFile['mode'];
  /** Our version, from the index. */
  committed: string;
}

function describeStages({ base, ours, theirs }: Unmerged): string | undefined {
  if (ours && theirs) return isRegular(ours) && isRegular(theirs) ? undefined : 'is a symlink or a submodule';
  if (!ours && !theirs) return 'was renamed or deleted on both sides';
  if (!base) return `is only on ${ours ? 'our' : 'their'} side, after a rename or a clash with a folder`;
  return `was deleted on ${ours ? 'their' : 'our'} side and changed on the other`;
}

/** A refusal says why a file is left as it is. */
export async function loadConflicted(
  { read }: Can<'read'>,
  unmerged: readonly Unmerged[],
): Promise<(ConflictedFile | Refusal)[]> {
  const loaded = filesByPath(await read.load(pathsOf(unmerged.filter((entry) => !describeStages(entry)))));
  async function loadOne(entry: Unmerged): Promise<ConflictedFile | Refusal> {
    const { path } = entry;
    const file = loaded.get(path);
    if (!file || file.fault || file.withheld)
      return { path, reason: (file ? whyUnsendable(file) : describeStages(entry)) ?? '' };
    const oids = [entry.ours, entry.theirs, entry.base].flatMap((stage) => stage?.oid ?? []);
    const [ours = '', theirs = '', base] = (await read.blobs(oids)).map((bytes) => Buffer.from(bytes).toString());
    // The base is sent too, and may hold a key that both sides have removed.
    if (looksSecret(path, base ?? '')) return { path, reason: WITHHELD.secret };
    const marked = readMarkedFile(path, file.text, { ours, base, theirs });
    // Where git may not merge the lines, it leaves our version without markers, which only looks resolved.
    if (sameLines(marked.lines, toLines(ours)) && (await read.isMergedWhole(path)))
      return { path, reason: 'has a merge attribute under which git marks no hunks' };
    return { ...marked, mode: file.mode, committed: ours };
  }
  return Promise.all(unmerged.map(loadOne));
}

/** The user has resolved it already, and has only not added it. */
export const isResolved = ({ conflicts, strays }: ConflictedFile): boolean => conflicts.length + strays.length === 0;

/** The conflicts bind `resolve`, so every folder is open. A protected one still needs its name in agent.dir. */
export const widenScope = (scope: Scope): Scope => ({ ...scope, dirs: [...new Set(['.', ...scope.dirs])] });
