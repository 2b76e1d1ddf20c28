// Sets a proposal's task again, for `redo`.
import { filesByPath, pathsOf } from '../../core/task/changes';
import { AgentError } from '../../core/errors';
import { followRanges } from '../../core/view/follow';
import { isWritable, type Scope } from '../../core/policy/scope';
import type { Proposal } from '../../core/proposal/proposal';
import { givenIn } from '../../core/task/recipe';
import type { View } from '../../core/task/files';
import type { Can } from '../../effects';
import { asShown } from '../view/gather';
import { changesOf, stepsOf } from '../proposal/proposals';
import { sendablePatch } from '../proposal/diffs';
import type { Task } from '../../core/task/task';
import { showPath } from '../../core/text/quoting';
import { FIX_GOAL, protectingCheck } from '../../core/task/fix';
import { refuseUnwritable, sendable } from '../view/sendable';

/** The name says what it is for, since a small model would else take the diff for the files' state. */
const OLD_DIFF = 'the same change, as it was made to an older version';

/**
 * The proposal's instruction, with its files as they now are. A recipe may come from anyone, so its files are treated
 * as a folder's are: never as named outright.
 */
export async function taskOfProposal(
  fx: Can<'read'>,
  userScope: Scope,
  proposal: Proposal,
  check: string | undefined,
): Promise<{ task: Task; view: View }> {
  const { read } = fx;
  const [steps, changes] = await Promise.all([stepsOf(fx, proposal), changesOf(fx, proposal)]);
  const isFix = steps.some(({ recipe, instruction }) => recipe?.fix ?? instruction.startsWith(FIX_GOAL));
  const scope = isFix ? protectingCheck(userScope, check ?? '') : userScope;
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
  const files = loaded.flatMap((file) => {
    const oldPath = oldPaths.get(file.path) ?? '';
    const [{ ranges, readOnly = false } = {}, old] = [given.get(oldPath), earlier.get(oldPath)];
    const shown = asShown(file, readOnly || !isWritable(scope, file.path, false) || !!scope.isProtected?.(file.path));
    if (!ranges) return shown;
    const moved = old && !old.fault ? followRanges(old.text, file.text, ranges, true) : [];
    if (moved.length > 0) return { ...shown, ranges: moved };
    if (shown.readOnly || !changes.some(({ path }) => path === oldPath)) return [];
    throw new AgentError(
      'nothing',
      `the part of ${showPath(file.path)} that ${proposal.branch} was made from is gone`,
      ['give its instruction to git agent run, with --find or with the place as it is now'],
    );
  });
  if (files.every(({ readOnly }) => readOnly) && changes.every(({ before }) => before)) {
    refuseUnwritable(scope, pathsOf(files), new Set());
    throw new AgentError('nothing', `none of the files that ${proposal.branch} changes can be sent now`, [
      'give its instruction to git agent run --find',
    ]);
  }
  const instruction = [...new Set(steps.map((step) => step.instruction))].join('\n\n');
  // The lines around a change may lie outside the part that the user chose.
  const context = files.some(({ ranges }) => ranges) ? 0 : 3;
  const attachments = [{ path: OLD_DIFF, text: await sendablePatch(fx, proposal, context) }];
  const fix = isFix ? { paths: [] } : undefined;
  return { task: { instruction, attachments, scope, fix }, view: { head: read.head, files } };
}
