// `resolve`: decides each conflict, first from the syntax and then by the model, and makes a proposal of the result.
import { AgentError } from '../../core/errors';
import { choiceRefusal, policyError, type Refusal, type Scope } from '../../core/policy/scope';
import { describeDropped, listLeft, listSettled, type Decided, type Left } from '../../core/resolve/decisions';
import type { Settings } from '../../core/settings';
import { pathsOf } from '../../core/task/changes';
import type { Task } from '../../core/task/task';
import { showPath } from '../../core/text/quoting';
import { somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';
import type { EvaluateFx } from '../evaluate/evaluate';
import type { ProposeOptions } from '../pipeline';
import { announceSnapshot, asChanges, snapshotOn } from '../proposal/base';
import { previewCandidate, publishCandidate, type Proposed } from '../proposal/publish-candidate';
import { Adviser } from './adviser';
import { findCertain } from './certain';
import { isResolved, loadConflicted, widenScope, type ConflictedFile } from './conflicted';
import { judgeResolutions } from './judge';

type Fx = EvaluateFx & Can<'template' | 'post'>;

export interface Resolved {
  /** Absent where nothing was settled. */
  proposed?: Proposed;
  settled: ReturnType<typeof listSettled>;
  left: Left[];
  /** Why the model could not be asked. */
  modelFailure?: AgentError;
}

async function selectPaths({ read }: Fx, typed: readonly string[]): Promise<Set<string>> {
  for (const pathspec of typed.filter((text) => !text.startsWith(':')))
    if ((await read.unmerged([pathspec])).length === 0)
      throw new AgentError('nothing', `no conflicted file matches ${showPath(pathspec)}`, [
        'git agent status lists them',
      ]);
  return new Set(pathsOf(await read.unmerged(typed)));
}

/** A file that the user names and the policy forbids is an error; any other is only left. */
function applyPolicy(
  scope: Scope,
  files: readonly (ConflictedFile | Refusal)[],
  named: ReadonlySet<string | undefined>,
): { open: ConflictedFile[]; refusals: Refusal[] } {
  const marked = files.filter((file) => 'conflicts' in file).filter((file) => !isResolved(file));
  const forbidden = marked.flatMap(({ path }) => choiceRefusal(scope, path, named.has(path)) ?? []);
  const errors = forbidden.filter(({ path }) => named.has(path));
  if (errors.length > 0) throw policyError(errors);
  return {
    open: marked.filter(({ path }) => !pathsOf(forbidden).includes(path)),
    refusals: [...files.filter((file) => 'reason' in file), ...forbidden],
  };
}

/** What the merge has staged. A likely secret stays out of a snapshot, which may be pushed. */
async function listStaged({ read }: Fx): ReturnType<typeof read.mergedCleanly> {
  const staged = await read.mergedCleanly();
  const screened = await read.screen(pathsOf(staged));
  const secrets = new Set(pathsOf(screened.filter((file) => !file.fault && file.withheld === 'secret')));
  return staged.filter(({ path }) => !secrets.has(path));
}

async function decideFile(
  fx: Fx,
  { strict }: Settings,
  adviser: Adviser,
  file: ConflictedFile,
): Promise<Decided<ConflictedFile>> {
  const decisions: Decided['decisions'] = new Map();
  let messages: ReturnType<typeof fx.read.sideMessages> | undefined;
  for (const conflict of file.conflicts) {
    const certain = await findCertain(fx.syntax, file, conflict);
    const decision = certain
      ? { lines: certain, by: 'syntax' as const }
      : await adviser.decide(file, conflict, () => (messages ??= fx.read.sideMessages(file.path)));
    const reason = strict && 'lines' in decision && describeDropped(conflict, decision.lines);
    decisions.set(conflict, reason ? { reason } : decision);
  }
  return { file, decisions };
}

export async function resolveConflicts(
  fx: Fx,
  settings: Settings,
  typed: readonly string[],
  { branch, message, meter }: ProposeOptions,
): Promise<Resolved> {
  const { read } = fx;
  const unmerged = await read.unmerged();
  if (unmerged.length === 0) throw new AgentError('nothing', 'there is no conflict');
  const [selected, files, scope] = await Promise.all([
    selectPaths(fx, typed),
    loadConflicted(fx, unmerged),
    read.scope().then(widenScope),
  ]);
  const chosen = files.filter(({ path }) => selected.has(path));
  const { open, refusals } = applyPolicy(scope, chosen, new Set(typed.map(read.locate)));
  if (open.length + refusals.length === 0)
    throw new AgentError('nothing', 'no conflict is marked any more', ['run git add on the files that you resolved']);

  await fx.verify.prepare();
  const adviser = new Adviser(fx, settings, meter);
  const decided: Decided<ConflictedFile>[] = [];
  for (const file of open) decided.push(await decideFile(fx, settings, adviser, file));

  async function propose(): Promise<Proposed | undefined> {
    const readable = files.filter((file) => 'conflicts' in file);
    const inSnapshot = [...(await listStaged(fx)), ...asChanges(readable)];
    const snapshot = await snapshotOn(fx, read.head, inSnapshot);
    await fx.save.hold(snapshot);
    const done = new Set(pathsOf([...open, ...readable.filter(isResolved)]));
    const others = pathsOf(files).filter((path) => !done.has(path));
    const task: Task = { instruction: '', attachments: [], scope };
    const author = adviser.model ?? 'git agent resolve';
    const evaluated = await judgeResolutions(fx, task, settings, { snapshot, decided, others }, author);
    if (!evaluated) return undefined;
    if (settings.check && !evaluated.check) fx.ui.note('the check cannot run while conflicts remain');
    if (!branch) return previewCandidate(evaluated);
    const instruction = `Resolve conflicts in ${somePaths(pathsOf(evaluated.candidate.changes), 2)}`;
    const proposed = await publishCandidate(fx, { ...task, instruction }, evaluated, { branch, message });
    announceSnapshot(fx, pathsOf(inSnapshot));
    return proposed;
  }
  const proposed = decided.flatMap(listSettled).length > 0 ? await propose() : undefined;
  const wholeFiles = refusals.map(({ path, reason }) => ({ path, line: null, reason }));
  return {
    proposed,
    settled: decided.flatMap(listSettled),
    left: [...decided.flatMap(listLeft), ...wholeFiles],
    modelFailure: adviser.failure,
  };
}
