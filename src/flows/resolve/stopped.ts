// Tells `status` where a merge or the like stands, and what to do next.
import { toLines } from '../../core/resolve/markers';
import { sameLines } from '../../core/reply/text';
import { pathsOf } from '../../core/task/changes';
import { shellWord } from '../../core/text/quoting';
import { somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';
import type { GitOperation } from '../../effects/history';
import { beneathSnapshot } from '../proposal/base';
import type { Detailed } from '../proposal/status';
import { isResolved, loadConflicted, type ConflictedFile } from './conflicted';

export interface StoppedMerge {
  operation?: GitOperation;
  paths: string[];
  /** The proposals that were made of these conflicts. */
  resolutions: Detailed[];
  next: string;
}

/** It works from any folder. */
const addCommand = (paths: readonly string[], isAtRoot: boolean): string =>
  `git add -- ${paths.map((path) => shellWord(isAtRoot && !/^:|[*?[\\]/.test(path) ? path : `:(top,literal)${path}`)).join(' ')}`;

async function wasMadeOf(
  fx: Can<'read'>,
  { base, changes = [] }: Detailed,
  files: readonly ConflictedFile[],
): Promise<boolean> {
  if (changes.length === 0) return false;
  const saw = await fx.read.loadFrom(base, pathsOf(changes));
  return saw.every(
    (old) => !old.fault && files.some(({ path, lines }) => path === old.path && sameLines(lines, toLines(old.text))),
  );
}

/** `proposals` are the open ones, newest first. */
export async function findStoppedMerge(
  fx: Can<'read'>,
  proposals: readonly Detailed[],
): Promise<StoppedMerge | undefined> {
  const [operation, unmerged] = [fx.read.operation(), await fx.read.unmerged()];
  const paths = pathsOf(unmerged);
  if (paths.length === 0)
    return operation && { operation, paths, resolutions: [], next: `git ${operation} --continue` };

  const files = (await loadConflicted(fx, unmerged)).filter((file) => 'conflicts' in file);
  const resolutions: Detailed[] = [];
  for (const proposal of proposals) {
    const isOfConflicts = proposal.changes?.every(({ path }) => paths.includes(path));
    if (isOfConflicts && (await beneathSnapshot(fx, proposal.base)) === fx.read.head) resolutions.push(proposal);
  }
  const [newest] = resolutions;
  const add = (own: readonly string[]): string => addCommand(own, fx.read.locate('.') === '.');
  const finished = pathsOf(files.filter(isResolved));
  async function chooseNext(): Promise<string> {
    if (newest && newest.status !== 'failed' && (await wasMadeOf(fx, newest, files)))
      return `git agent take ${shellWord(newest.branch)}`;
    if (finished.length > 0) return add(finished);
    if (!newest && files.some(({ conflicts }) => conflicts.length > 0)) return 'git agent resolve';
    return `resolve the rest by hand, then ${add(paths)}`;
  }
  return { operation, paths, resolutions, next: await chooseNext() };
}

export const describeStoppedMerge = ({ operation, paths }: StoppedMerge): string =>
  `${operation ? `In progress: git ${operation}, with` : 'The index has'} ${paths.length > 0 ? `conflicts in ${somePaths(paths)}` : 'no conflicts'}`;
