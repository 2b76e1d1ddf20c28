// Builds the view of a follow-up, from the proposal beneath it.
import { filesByPath, pathsOf } from '../../core/task/changes';
import type { Named } from '../../core/generate/tags';
import { scopeRefusal } from '../../core/policy/scope';
import { followParts, joinParts } from '../../core/view/extent';
import type { ShownFile, View } from '../../core/task/files';
import { somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';
import { beneathSnapshot } from '../proposal/base';
import { asShown } from './gather';
import { changesOf, findProposal, stepsOf, type Step } from '../proposal/proposals';
import { refuseUnwritable, sendable } from './sendable';

/** Narrows a file to the parts that the proposal's last request on it showed, as they stand after its change. */
async function asLastShown({ read }: Can<'read'>, steps: readonly Step[], file: ShownFile): Promise<ShownFile> {
  const given = (step: Step): NonNullable<Step['recipe']>['files'][number] | undefined =>
    step.recipe?.files.find(({ path }) => path === file.path);
  const step = steps.findLast(given);
  const ranges = step && given(step)?.ranges;
  const [earlier] = step && ranges ? await read.loadFrom(step.range.base, [file.path]) : [];
  if (!earlier || earlier.fault) return file;
  const narrowed = followParts({ ...file, text: earlier.text, ranges }, file.text, true);
  return narrowed.ranges?.length ? narrowed : file;
}

/**
 * A follow-up sees the proposal's files, and the proposal's version of the other chosen files.
 * One that the proposal lacks is read-only, since no snapshot can go beneath its commits.
 */
export async function viewOnto(fx: Can<'read'>, name: string, chosen: View): Promise<View> {
  const [proposal, scope] = await Promise.all([findProposal(fx, name), fx.read.scope()]);
  const [steps, changes] = await Promise.all([stepsOf(fx, proposal), changesOf(fx, proposal)]);
  const changed = filesByPath(changes);
  const others = chosen.files.filter(({ path }) => !changed.has(path));
  const loaded = await fx.read.loadFrom(proposal.commit, pathsOf([...changes.filter(({ after }) => after), ...others]));
  const committed = filesByPath(sendable(fx, loaded, new Set()));
  const working = filesByPath(chosen.files);

  const stale = chosen.files.filter(
    ({ path, text, dirty }) =>
      (dirty || !changed.has(path)) &&
      (committed.get(path)?.text ?? text).replaceAll('\r', '') !== text.replaceAll('\r', ''),
  );
  if (stale.length > 0)
    fx.ui.warn(`the model sees ${somePaths(pathsOf(stale))} as in ${proposal.branch}, not as in your working tree`);
  const lacking = others.filter(({ path }) => !committed.has(path));
  if (lacking.length > 0)
    fx.ui.warn(`read-only, since ${proposal.branch} does not hold it: ${somePaths(pathsOf(lacking))}`);

  if ((await beneathSnapshot(fx, proposal.base)) !== undefined)
    fx.ui.warn(`${proposal.branch} stands on a snapshot of uncommitted work; pushing a follow-up would publish that`);

  const files: ShownFile[] = [];
  for (const file of committed.values()) {
    const own = working.get(file.path);
    const whole = asShown(file, own?.readOnly ?? !!scopeRefusal(scope, file.path));
    const earlier = changed.has(file.path) ? await asLastShown(fx, steps, whole) : undefined;
    const wanted = own && { ...followParts(own, file.text, true), mode: file.mode, dirty: false };
    files.push(wanted && earlier?.ranges ? joinParts(earlier, wanted) : (wanted ?? earlier ?? whole));
  }
  files.push(...lacking.map((file) => ({ ...file, readOnly: true, dirty: false })));
  if (files.every(({ readOnly }) => readOnly)) refuseUnwritable(scope, changed.keys(), new Set(changed.keys()));
  const instructions = [...new Set(steps.map(({ instruction }) => instruction))];
  return { head: chosen.head, onto: { commit: proposal.commit, base: proposal.base, instructions }, files };
}

/** What the check printed, if the proposal failed it in this clone. */
export function failedCheckOf({ read }: Can<'read'>, { onto }: View): Named[] {
  const check = onto && read.report(onto.commit)?.check;
  if (!check || check.passed) return [];
  return [{ path: 'the check fails on these files', text: `${check.summary}\n${check.output ?? ''}`.trim() }];
}

/** Drops the typed paths that only the proposal has, since a follow-up shows them anyway. */
export async function withoutCreatedPaths(fx: Can<'read'>, name: string, typed: readonly string[]): Promise<string[]> {
  const created = (await changesOf(fx, await findProposal(fx, name))).filter(({ path }) => !fx.read.kindOf(path));
  return typed.filter((text) => !created.some(({ path }) => path === fx.read.locate(text)));
}
