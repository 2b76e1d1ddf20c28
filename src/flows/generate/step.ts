// One small request that adds to a candidate. It shows one part of one file, as the candidate has left it.
import { isPublishable, select } from '../../core/evaluate/select';
import type { ShownFile, View } from '../../core/task/files';
import type { Task } from '../../core/task/task';
import type { LineRange } from '../../core/text/lines';
import type { Can } from '../../effects';
import { createGateEvaluator } from '../evaluate/evaluate';
import type { GateFx } from '../evaluate/gate';
import type { PromptConfig } from '../task/prompt-config';
import { requestFor } from '../task/request';
import { attempt } from './attempt';
import type { Ask } from './converse';

export type StepFx = GateFx & Can<'post'>;

export interface Step extends Pick<Task, 'instruction' | 'attachments' | 'scope'>, Pick<View, 'head'> {
  file: ShownFile;
  range: LineRange;
}

/** The file's new text; undefined if the model gives no change to it that passes the gates. */
export async function askStep(
  fx: StepFx,
  config: PromptConfig,
  ask: Ask,
  { file, range, head, scope, ...words }: Step,
): Promise<string | undefined> {
  const settings = { ...config.settings, retries: 1 };
  const task = { ...words, scope: { ...scope, onlyPath: file.path } };
  const part = { ...file, ranges: [range], readOnlyRanges: undefined };
  const request = await requestFor({ ...config, settings }, task, { head, files: [part] });
  const best = select(await attempt(fx, request, { ask, evaluate: createGateEvaluator(fx, task, settings) }));
  const [change, other] = isPublishable(best) ? best.candidate.changes : [];
  return change?.path === file.path && !other ? change.after?.text : undefined;
}
