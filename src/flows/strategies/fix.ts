// The strategy of `fix`: run the check, and locate the fault from its output.
import { describeCheck } from '../../core/check/output';
import { FIX_GOAL, protectingCheck } from '../../core/task/fix';
import type { Task, UserInput } from '../../core/task/task';
import { viewByFinding } from '../locate/locate';
import { latelyChanged, suspectChange } from '../locate/suspects';
import { propose, type PipelineFx, type ProposeOptions } from '../pipeline';
import type { Proposed } from '../proposal/publish-candidate';
import { withLogsTrimmed } from '../task/input';
import type { PromptConfig } from '../task/prompt-config';
import { choose } from '../view/choose';
import { checkDoubts, EMPTY_REPORT } from '../../core/evaluate/report';
import { summarizeCheck } from '../../core/check/result';
import { roleOf } from '../../core/locate/roles';
import { allowRecorded } from '../../core/policy/writing';
import { pathsOf } from '../../core/task/changes';
import type { Can } from '../../effects';
import { checkAsItStands } from '../check/baseline';
import { asChanges, trialCommit } from '../proposal/base';

/** A commit whose change is the latest work on the code: HEAD, or one that no branch holds, of the uncommitted edits. */
async function latestWork(fx: Can<'read' | 'save'>): Promise<string | null> {
  const { read } = fx;
  const code = (await read.uncommitted()).filter((path) => roleOf(path) === 'code');
  const tracked = await read.entries(read.head, code);
  const inspected = await read.inspect(code.filter((path) => tracked.has(path)));
  const loaded = await read.load(pathsOf(inspected.filter((file) => !file.fault && !file.withheld)));
  const edits = asChanges(loaded.flatMap((file) => (file.fault ? [] : file)));
  return edits.length > 0 ? trialCommit(fx, read.head, allowRecorded(edits)) : read.head;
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
  const check = await checkAsItStands(fx, chosen.paths);
  const report = { ...EMPTY_REPORT, check: summarizeCheck(check), doubts: checkDoubts(check) };
  if (check.passed) return { files: [], report, patch: () => '' };
  fx.ui.note(check.summary);

  const scope = protectingCheck(config.scope, command, chosen.named);
  const withLog = (text: string): UserInput['attachments'] => [...advice.attachments, { path: 'check output', text }];
  const latest = await latestWork(fx);
  const suspects = latest ? await latelyChanged(fx, latest) : [];
  const found = await viewByFinding(
    fx,
    config,
    { ...advice, attachments: withLog(check.output) },
    { paths, context, protects: scope.isProtected, suspects },
  );
  const input = withLogsTrimmed(fx, {
    instruction: advice.instruction ? `${FIX_GOAL}\n\n${advice.instruction}` : FIX_GOAL,
    attachments: [...withLog(describeCheck(check)), ...suspectChange(suspects, found.view.files)],
  });
  const task: Task = { ...input, scope, fix: { failure: check, paths: chosen.paths } };
  return propose(fx, config, task, found, options);
}
