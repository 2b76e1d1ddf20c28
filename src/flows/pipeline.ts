// The pipeline behind every change that a model makes: locate, generate, evaluate, select, publish.
import { isPublishable, select } from '../core/evaluate/select';
import { patchOf } from '../core/proposal/patch';
import type { View } from '../core/task/files';
import type { Task } from '../core/task/task';
import type { Can } from '../effects';
import { createEvaluator, type EvaluateFx } from './evaluate/evaluate';
import { savedAt, type Meter } from './generate/converse';
import type { LookUp } from './generate/dialogue';
import { replyFailure } from './generate/failures';
import { generate } from './generate/generate';
import { describeChange } from './proposal/describe';
import { markRefusal } from './proposal/publish';
import { previewCandidate, publishCandidate, type Proposed } from './proposal/publish-candidate';
import type { PromptConfig } from './task/prompt-config';

export type PipelineFx = EvaluateFx & Can<'search' | 'template' | 'post' | 'replies'>;

/** What locating gives: the places to show, and the means to look up more. */
export interface Places {
  view: View;
  lookUp?: LookUp;
}

export interface ProposeOptions {
  /** Undefined for a dry run. */
  branch: string | undefined;
  tries: number;
  message?: string;
  meter: Meter;
}

/** Publishes the best candidate for a task, also one that failed its check. */
export async function propose(
  fx: PipelineFx,
  config: PromptConfig,
  task: Task,
  { view, lookUp }: Places,
  { branch, tries, message, meter }: ProposeOptions,
): Promise<Proposed> {
  const { settings } = config;
  await fx.verify.prepare();
  const evaluate = createEvaluator(fx, task, settings);
  const rounds = await generate(fx, config, task, view, { evaluate, lookUp, tries, meter });
  const best = select(rounds);
  if (best.kind === 'refused' && branch) await markRefusal(fx, settings, message ?? task.instruction);
  if (!isPublishable(best)) throw replyFailure(best);

  if (!branch) return previewCandidate(best);
  try {
    // Without context, since the lines around a change may lie outside the part that was shown.
    const patch = (): string => patchOf(best.candidate.view, best.candidate.changes, 0);
    const described =
      message ??
      (settings.describe
        ? await describeChange(fx, { patch: patch(), instruction: task.instruction }, meter)
        : undefined);
    return await publishCandidate(fx, task, best, { branch, message: described });
  } catch (error) {
    savedAt(best.reply.file).forEach(fx.ui.note);
    throw error;
  }
}
