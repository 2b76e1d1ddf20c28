// The strategy of `fix`: run the check, locate the fault, and search for a change that passes.
import { summarizeCheck } from '../../../core/check/result';
import { checkDoubts, EMPTY_REPORT } from '../../../core/evaluate/report';
import { CHARS_PER_TOKEN } from '../../../core/model/exchange';
import { isWritable } from '../../../core/policy/scope';
import { pathsOf } from '../../../core/task/changes';
import { FIX_GOAL, protectingCheck } from '../../../core/task/fix';
import type { Task } from '../../../core/task/task';
import type { Can } from '../../../effects';
import { checkAsItStands } from '../../check/baseline';
import { createEvaluator } from '../../evaluate/evaluate';
import { measureRoom } from '../../locate/room';
import { latelyChanged } from '../../locate/suspects';
import type { PipelineFx, ProposeOptions } from '../../pipeline';
import type { Proposed } from '../../proposal/publish-candidate';
import type { PromptConfig } from '../../task/prompt-config';
import { choose } from '../../view/choose';
import { contextFiles } from '../../view/gather';
import { conclude } from './conclude';
import type { FixInput } from './context';
import { createProfiler } from './coverage';
import { ErrorWork } from './errors';
import { CandidateRunner } from './runner';
import { runSearch } from './schedule';
import { FixSearch } from './state';
import { ModelSearch } from './with-model';

/** The code in one prompt: what a slow model reads in half a minute, and the most that helps a fast one. */
const PROMPT_CHARS = { slow: 3000, fast: 24_000 };
/** The rest of the window is for the failure, the reply and the repairs. */
const CODE_SHARE = 1 / 7;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Where the check passes already, the result has no files. */
export async function proposeFix(
  fx: PipelineFx & Can<'search'>,
  userConfig: PromptConfig,
  input: FixInput,
  options: ProposeOptions,
): Promise<Proposed> {
  const { settings } = userConfig;
  const { command, advice, paths } = input;
  const [chosen, extra] = await Promise.all([choose(fx, paths), contextFiles(fx, input.context)]);
  const scope = protectingCheck(userConfig.scope, command, chosen.named);
  const config = { ...userConfig, scope };
  const [within, guarded] = [new Set(chosen.paths), new Set([...pathsOf(extra), ...chosen.parts.keys()])];
  const { isProtected: belongsToCheck } = protectingCheck(userConfig.scope, command);
  const mayWrite = (path: string): boolean =>
    (paths.length === 0 || within.has(path)) &&
    !guarded.has(path) &&
    !belongsToCheck?.(path) &&
    isWritable(scope, path, false);
  const profiler = createProfiler(fx, mayWrite, chosen.paths);
  const runner = new CandidateRunner(fx.verify, profiler, settings, chosen.paths);
  const limited = { ...fx, verify: runner.effect };

  const failure = await checkAsItStands(limited, chosen.paths);
  const report = { ...EMPTY_REPORT, check: summarizeCheck(failure), doubts: checkDoubts(failure) };
  if (failure.passed) return { files: [], report, patch: () => '' };
  fx.ui.note(failure.summary);

  const instruction = advice.instruction ? `${FIX_GOAL}\n\n${advice.instruction}` : FIX_GOAL;
  const task: Task = { ...advice, instruction, scope, fix: { failure, paths: chosen.paths } };
  const [recent, window, readsFast] = await Promise.all([latelyChanged(fx), fx.post.window(), fx.post.readsFast()]);
  // The end of the budget aborts the back end, which then answers no question about itself either.
  const searching = { ...fx, post: { ...fx.post, window: async () => window, readsFast: async () => readsFast } };
  const room = await measureRoom(searching);
  const chars = Math.min(room.window * CHARS_PER_TOKEN * CODE_SHARE, PROMPT_CHARS[readsFast ? 'fast' : 'slow']);
  const search = new FixSearch(runner, createEvaluator(limited, task, settings));
  const model = new ModelSearch(searching, search, { config, task, recent, meter: options.meter, readsFast });
  const context = {
    ...input,
    config,
    named: chosen.named,
    contextFiles: extra,
    mayWrite,
    recent,
    chars,
    isAmple: room.isAmple,
    profiler,
    runner,
  };

  // The margin makes sure that the budget reads as spent when the request fails.
  const timer = setTimeout(() => fx.post.abort(), Math.min(runner.secondsLeft * 1000 + 50, LONGEST_TIMER_MS));
  const errorWork = new ErrorWork(searching, search, model, settings.constrain);
  const plan = { context, search, model, errorWork, tries: options.tries };
  const footing = await runSearch(searching, plan, { failure }).finally(() => clearTimeout(timer));
  return conclude(fx, { task, settings, failure, footing, search, model }, options);
}
