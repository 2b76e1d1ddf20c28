// Works out the files that `take` would write for a range of commits, so that a check sees what the user would get.
import { isRegular, type Bytes, type Range, type Version } from '../../core/merge/tree';
import { pathsOf } from '../../core/task/changes';
import { somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';
import type { CheckedChange } from '../../effects/verify';
import { changesetOf, mergeInto } from '../merge/merge';
import { MergedTree } from '../merge/merged-tree';
import { changesOf } from '../proposal/proposals';

export interface TakenFiles {
  changes: CheckedChange[];
  /** All that the range changes, also where the working tree holds that already. */
  paths: string[];
  doubts: string[];
}

/** More steps than this are an `each` job's, which changes no file twice. */
const MOST_STEPS = 50;

/** A file that conflicts is taken as the range has it, with a doubt. */
export async function filesAfterTake(fx: Can<'read' | 'verify'>, range: Range): Promise<TakenFiles> {
  const { read, verify } = fx;
  const [net, commits] = await Promise.all([changesOf(fx, range), read.log(range)]);
  const ranges = commits.map(({ commit }, at) => ({ base: commits[at - 1]?.commit ?? range.base, commit }));
  const steps = ranges.length > 1 && ranges.length <= MOST_STEPS ? await read.changes(ranges) : [net];
  const head = new MergedTree(fx, read.head);
  const { changes, conflicts } = await mergeInto(
    fx,
    { look: (paths) => verify.look(paths), renamedSince: (base) => head.renamedSince(base) },
    await changesetOf(
      fx,
      range,
      steps.map((step) => step ?? []),
    ),
  );
  const conflicting = new Set(pathsOf(conflicts));
  const own = net.filter(({ path, after }) => conflicting.has(path) && (!after || isRegular(after)));
  const bytesOf = async (path: string, version: Version | null): Promise<Bytes | null> =>
    version && 'oid' in version ? { mode: version.mode, bytes: await read.checkedOut(version.oid, path) } : version;
  const files: CheckedChange[] = [];
  for (const { path, after } of [...changes, ...own]) files.push({ path, after: await bytesOf(path, after) });
  const doubt = `take would conflict in ${somePaths([...conflicting])}, so the check saw the proposal's version, not yours`;
  return { changes: files, paths: pathsOf(net), doubts: conflicts.length > 0 ? [doubt] : [] };
}
