import { filesByPath, pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import { followRanges } from '../core/parts/follow';
import { isWritable, type Scope } from '../core/policy/scope';
import type { Proposal } from '../core/proposal';
import { givenIn } from '../core/recipe';
import type { View } from '../core/session';
import type { Can } from '../effects';
import { asShown } from './gather';
import { changesOf, sendablePatch, stepsOf } from './proposals';
import type { Words } from './request';
import { refuseUnwritable, sendable } from './sendable';

/** The name says what it is for, since a small model would else take the diff for the files' state. */
const OLD_DIFF = 'the same change, as it was made to an older version';

/**
 * The proposal's instruction, with its files as they now are. A recipe may come from anyone, so its files are treated
 * as a folder's are: never as named outright.
 */
export async function requestAgain(
  fx: Can<'read'>,
  scope: Scope,
  proposal: Proposal,
): Promise<{ words: Words; view: View }> {
  const { read } = fx;
  const [steps, changes] = await Promise.all([stepsOf(fx, proposal), changesOf(fx, proposal)]);
  const renamed = read.head ? await read.renames({ base: proposal.base, commit: read.head }) : undefined;
  const given = filesByPath(
    givenIn(
      steps.map(({ recipe }) => recipe),
      pathsOf(changes.filter(({ before }) => before)),
    ),
  );
  const listed = new Set(await read.filesIn(['.']));
  const oldPaths = new Map(
    [...given.keys()].map((path) => [listed.has(path) ? path : (renamed?.get(path) ?? path), path]),
  );
  const loaded = sendable(fx, await read.load([...oldPaths.keys()].filter((path) => listed.has(path))), new Set());
  const parted = loaded.flatMap(({ path }) =>
    given.get(oldPaths.get(path) ?? '')?.ranges ? (oldPaths.get(path) ?? []) : [],
  );
  const earlier = filesByPath(await read.loadFrom(proposal.base, parted));
  const files = loaded.map((file) => {
    const oldPath = oldPaths.get(file.path) ?? '';
    const [{ ranges, readOnly = false } = {}, old] = [given.get(oldPath), earlier.get(oldPath)];
    const shown = asShown(file, readOnly || !isWritable(scope, file.path, false));
    const moved = ranges && old && !old.fault ? followRanges(old.text, file.text, ranges, true) : [];
    return moved.length > 0 ? { ...shown, ranges: moved } : shown;
  });
  if (files.every(({ readOnly }) => readOnly) && changes.every(({ before }) => before)) {
    refuseUnwritable(scope, pathsOf(files), new Set());
    throw new AgentError('nothing', `none of the files that ${proposal.branch} changes can be sent now`, [
      'give its instruction to git agent run --find',
    ]);
  }
  const instruction = [...new Set(steps.map((step) => step.instruction))].join('\n\n');
  const attachments = [{ path: OLD_DIFF, text: await sendablePatch(fx, proposal) }];
  return { words: { instruction, attachments }, view: { head: read.head, files } };
}
