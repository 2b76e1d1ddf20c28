import { pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import type { CheckResult } from '../core/gates/gate';
import { proseOf } from '../core/message';
import { patchOf } from '../core/patch';
import { verdictOf, type Verdict } from '../core/proposal';
import { recipeFiles } from '../core/recipe';
import type { View } from '../core/session';
import type { Settings } from '../core/settings';
import type { Range } from '../core/tree';
import type { Can } from '../effects';
import { attempt, isLocalFailure, type Attempt, type Changed, type Steps } from './attempt';
import { announceSnapshot, baseOf, snapshotPaths, trialCommit, type Base } from './base';
import { keepingAsk, savedAt, type Meter } from './converse';
import { describeChange } from './describe';
import { replyFailure } from './failures';
import { allowed, refusalsOf } from './gates/policy';
import type { GateTools, Trial } from './gates/tools';
import { markRefusal, publish } from './publish';
import type { Request } from './request';

export type RunFx = Can<'read' | 'syntax' | 'template' | 'post' | 'replies' | 'save' | 'verify'>;

export interface RunOptions extends Pick<Steps, 'lookUp' | 'insistAfter'>, Pick<Trial, 'alsoChecked'> {
  /** Undefined for a dry run. */
  branch: string | undefined;
  tries: number;
  message?: string;
  meter: Meter;
}

export interface RunResult {
  /** Absent after a dry run, as is the range. */
  branch?: string;
  range?: Range;
  files: string[];
  status: Exclude<Verdict, 'error'>;
  check?: CheckResult;
  patch: () => string;
}

type BaseOf = (view: View) => Promise<Base>;

/** Makes one snapshot for each set of dirty files; a look-up may add to them. */
function snapshotsOnce(fx: Can<'save'>, { check, formatter }: Settings): BaseOf {
  const made = new Map<string, Promise<Base>>();
  return (view) => {
    const key = snapshotPaths(view).join('\0');
    const base =
      made.get(key) ??
      baseOf(fx, view).then(async (fresh) => {
        // A check may take long enough for a `git gc`.
        if (key !== '' && (check || formatter)) await fx.save.hold(fresh.base);
        return fresh;
      });
    made.set(key, base);
    return base;
  };
}

function gateTools(
  fx: RunFx,
  { view, scope, settings }: Request,
  { alsoChecked }: RunOptions,
  baseFor: BaseOf,
): GateTools {
  return {
    ...fx,
    settings,
    refusalsOf: ({ files, changes }) => refusalsOf(fx, scope, { ...view, files: [...files] }, changes),
    trials: {
      ...fx,
      async commit(candidate) {
        const seen = { ...view, files: [...candidate.files] };
        const [{ parent }, changes] = await Promise.all([baseFor(seen), allowed(fx, scope, seen, candidate.changes)]);
        return { commit: await trialCommit(fx, parent, changes), alsoChecked };
      },
    },
  };
}

/** Makes up to `tries` independent attempts. It gives the first that passes, else the last that applied, else the last. */
async function bestAttempt(fx: RunFx, request: Request, options: RunOptions, gates: GateTools): Promise<Attempt> {
  const { tries, meter, lookUp, insistAfter = 'echo' } = options;
  let best: Attempt<Changed> | undefined;
  for (let count = 1; ; count += 1) {
    if (count > 1) fx.ui.note(`try ${count} of ${tries}`);
    const ask = keepingAsk(fx, meter, { echo: false, attempt: count - 1 });
    try {
      const steps = { ask, gates, lookUp, insistAfter, window: fx.post.window, onRepair: fx.ui.note };
      const result = await attempt(request, steps);
      if (result.kind === 'changed') best = result;
      if (best && best.check?.passed !== false) return best;
      if (count >= tries || (!best && result.kind === 'refused')) return best ?? result;
    } catch (error) {
      const mayGoOn = count < tries && isLocalFailure(error);
      if (!(error instanceof AgentError && ['server', 'reply'].includes(error.kind) && (best || mayGoOn))) throw error;
      fx.ui.warn(`try ${count} failed: ${error.message}`);
      if (best && !mayGoOn) return best;
    }
  }
}

/** Attempts a request, and publishes the best change, also one that failed its check. */
export async function runRequest(fx: RunFx, request: Request, options: RunOptions): Promise<RunResult> {
  const { instruction, scope, settings } = request;
  const { branch, meter } = options;
  const baseFor = snapshotsOnce(fx, settings);
  const result = await bestAttempt(fx, request, options, gateTools(fx, request, options, baseFor));
  if (result.kind === 'refused' && branch) await markRefusal(fx, settings, options.message ?? instruction);
  if (result.kind !== 'changed') throw replyFailure(result, result.reply);

  const { view, reply, check } = result;
  const status = verdictOf(check);
  const patch = (): string => patchOf(view, result.changes);
  const facts = { files: pathsOf(result.changes), status, check, patch } as const;
  if (!branch) return facts;
  try {
    const message =
      options.message ??
      (settings.describe ? await describeChange(fx, { patch: patch(), instruction }, meter) : undefined);
    const [base, changes] = await Promise.all([baseFor(view), allowed(fx, scope, view, result.changes)]);
    const recipe = { instruction, files: recipeFiles(view.files, changes) };
    const drafts = [{ prose: message ?? proseOf(undefined, instruction), model: reply.model, recipe, changes }];
    const range = await publish(fx, { ...base, branch, drafts, description: message ?? instruction, verdict: status });
    announceSnapshot(fx, snapshotPaths(view));
    return { ...facts, branch, range };
  } catch (error) {
    savedAt(reply.file).forEach(fx.ui.note);
    throw error;
  }
}
