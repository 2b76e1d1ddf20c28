// The strategy of `fix`: run the check, and locate the fault from its output.
import { describeCheck } from '../../core/check/output';
import { FIX_GOAL, protectingCheck } from '../../core/task/fix';
import type { Task, UserInput } from '../../core/task/task';
import type { LookUp } from '../generate/dialogue';
import { viewByFinding } from '../locate/locate';
import { latelyChanged, suspectChange } from '../locate/suspects';
import { propose, type PipelineFx, type ProposeOptions } from '../pipeline';
import { announceSnapshot } from '../proposal/base';
import type { Proposed } from '../proposal/publish-candidate';
import { withLogsTrimmed } from '../task/input';
import type { PromptConfig } from '../task/prompt-config';
import { choose } from '../view/choose';
import { EMPTY_REPORT } from '../../core/evaluate/report';
import { summarizeCheck } from '../../core/check/result';
import { filesByPath, pathsOf } from '../../core/task/changes';
import type { CheckResult } from '../../core/check/result';
import { followParts } from '../../core/view/extent';
import type { ShownFile } from '../../core/task/files';
import type { Can } from '../../effects';
import { asChanges, snapshotOn } from '../proposal/base';
import { sendable } from '../view/sendable';

interface Checked {
  /** HEAD, or a snapshot of the files as they are. */
  commit: string;
  uncommitted: string[];
  check: CheckResult;
}

/** Runs the check on the files as they are. Secrets and binary files never go into a snapshot, so it is without those. */
async function checkAsItStands(fx: Can<'read' | 'save' | 'verify'>, paths: readonly string[]): Promise<Checked> {
  const { read } = fx;
  // Inspected first, since large binary files would count against the limit on loading.
  const inspected = await read.inspect(await read.uncommitted());
  const loaded = await read.load(pathsOf(sendable(fx, inspected, new Set()).filter(({ dirty }) => dirty)));
  const missing = pathsOf(inspected.filter(({ fault }) => fault === 'missing'));
  const deleted = [...(await read.entries(read.head, missing)).keys()].map((path) => ({ path, after: null }));
  const changes = [...deleted, ...asChanges(sendable(fx, loaded, new Set()))];
  const commit = await snapshotOn(fx, read.head, changes);
  if (commit !== read.head) await fx.save.hold(commit);
  const progress = fx.ui.progress('checking the files as they are');
  return { commit, uncommitted: pathsOf(changes), check: await fx.verify.check(commit, paths).finally(progress.stop) };
}

/** The files as the checked commit has them. The user may have saved others since, and those edits are not the model's. */
async function asChecked({ read }: Can<'read'>, commit: string, files: readonly ShownFile[]): Promise<ShownFile[]> {
  const checked = filesByPath(await read.loadFrom(commit, pathsOf(files)));
  return files.flatMap((file) => {
    const own = checked.get(file.path);
    const shown = own && !own.fault ? { ...followParts(file, own.text), mode: own.mode } : { ...file, readOnly: true };
    return shown.ranges?.length === 0 ? [] : { ...shown, dirty: false };
  });
}

export interface FixInput {
  command: string;
  advice: UserInput;
  /** Typed paths, which confine the search. */
  paths: readonly string[];
  context: readonly string[];
}

/** Where the check passes already, the result has no files. */
export async function proposeFix(
  fx: PipelineFx & Can<'search'>,
  config: PromptConfig,
  { command, advice, paths, context }: FixInput,
  options: ProposeOptions,
): Promise<Proposed> {
  const chosen = await choose(fx, paths);
  const { commit, uncommitted, check } = await checkAsItStands(fx, chosen.paths);
  if (check.passed) return { files: [], report: { ...EMPTY_REPORT, check: summarizeCheck(check) }, patch: () => '' };

  const scope = protectingCheck(config.scope, command, chosen.named);
  const withLog = (text: string): UserInput['attachments'] => [...advice.attachments, { path: 'check output', text }];
  const suspects = await latelyChanged(fx, commit);
  const found = await viewByFinding(
    fx,
    config,
    { ...advice, attachments: withLog(check.output) },
    { paths, context, protects: scope.isProtected, suspects },
  );
  const lookUp: LookUp = async (needs, view) => {
    const more = await found.lookUp(needs, view);
    return { ...more, files: await asChecked(fx, commit, more.files) };
  };
  const files = await asChecked(fx, commit, found.view.files);
  const input = withLogsTrimmed(fx, {
    instruction: advice.instruction ? `${FIX_GOAL}\n\n${advice.instruction}` : FIX_GOAL,
    attachments: [...withLog(describeCheck(check)), ...suspectChange(suspects, files)],
  });
  const task: Task = { ...input, scope, fix: { failure: check, paths: chosen.paths } };
  const proposed = await propose(fx, config, task, { view: { head: commit, files }, lookUp }, options);
  if (proposed.branch) announceSnapshot(fx, uncommitted);
  return proposed;
}
