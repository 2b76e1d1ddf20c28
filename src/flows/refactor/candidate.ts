// Turns an overlay into the view and the changes of a candidate.
import { policyError } from '../../core/policy/scope';
import { whyUnsendable } from '../../core/policy/sending';
import type { Overlay } from '../../core/refactor/refactoring';
import { filesByPath, pathsOf } from '../../core/task/changes';
import type { ShownFile } from '../../core/task/files';
import type { Candidate } from '../../core/task/task';
import type { Can } from '../../effects';
import { asShown } from '../view/gather';
import { loadBeneath } from './draft';

/** Throws for a changed file that the policy withholds, such as a likely secret. */
export async function candidateOf(
  { read }: Can<'read'>,
  overlay: Overlay,
): Promise<Pick<Candidate, 'view' | 'changes' | 'doubts'>> {
  const { diffs, moves = [] } = overlay;
  const loaded = await loadBeneath(read, overlay, pathsOf(diffs.filter(({ before }) => before !== undefined)));
  const refused = loaded
    .filter(whyUnsendable)
    .map((file) => ({ path: file.path, reason: `needs a change, but ${whyUnsendable(file)}` }));
  if (refused.length > 0) throw policyError(refused);
  const files = loaded.flatMap((file): ShownFile | [] => (file.fault ? [] : asShown(file, false)));
  const shown = filesByPath(files);
  const originOf = (path: string): string => moves.reduceRight((at, { from, to }) => (at === to ? from : at), path);
  const changes = diffs.map(({ path, after }) => ({
    path,
    after: after === undefined ? null : { text: after, mode: shown.get(originOf(path))?.mode ?? ('100644' as const) },
  }));
  return { view: { head: read.head, files }, changes, doubts: [...(overlay.doubts ?? [])] };
}
