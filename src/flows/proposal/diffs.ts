// Reads both versions of each text file that a range changes.
import type { FileDiff } from '../../core/evaluate/gate';
import type { Range } from '../../core/merge/tree';
import type { Inspected } from '../../core/policy/sending';
import { filePatch } from '../../core/proposal/patch';
import type { Content } from '../../core/task/files';
import type { Can } from '../../effects';
import type { LoadedFile } from '../../effects/read';
import { loadAll } from '../view/batches';

export interface CommittedDiff extends FileDiff {
  /** Neither version is a likely secret or a filtered file. */
  sendable: boolean;
}

type Version = Inspected<LoadedFile> | undefined;

const isText = (file: Version): boolean => !file?.fault || file.fault === 'missing';
const textOf = (file: Version): string | undefined => (file && !file.fault ? file.text : undefined);

/** `others` are the changed links, submodules, binary files and files that are not UTF-8. */
export async function diffsIn(fx: Can<'read'>, range: Range): Promise<{ diffs: CommittedDiff[]; others: string[] }> {
  const paths = await fx.read.changedMatching(range, []);
  const [diffs, others]: [CommittedDiff[], string[]] = [[], []];
  const [older, newer] = await Promise.all([loadAll(fx, range.base, paths), loadAll(fx, range.commit, paths)]);
  for (const [index, path] of paths.entries()) {
    const versions = [older[index], newer[index]];
    const sendable = versions.every((file) => !file || file.fault || !file.withheld);
    if (versions.every(isText))
      diffs.push({ path, before: textOf(older[index]), after: textOf(newer[index]), sendable });
    else others.push(path);
  }
  return { diffs, others };
}

/** The patch for a model to read, without the files that may not be sent: a fetched proposal may touch a secret. */
export async function sendablePatch(fx: Can<'read'>, range: Range, context: number): Promise<string> {
  const content = (text?: string): Content | undefined => (text === undefined ? undefined : { text, mode: '100644' });
  return (await diffsIn(fx, range)).diffs
    .filter(({ sendable }) => sendable)
    .map(({ path, before, after }) => filePatch(path, content(before), content(after), context))
    .join('');
}
