// Generates the candidates for a task from the model: its edits, its operations, and the uses that must follow them.
import type { View } from '../../core/task/files';
import type { Task } from '../../core/task/task';
import type { Can } from '../../effects';
import type { RefactorFx } from '../refactor/draft';
import type { PromptConfig } from '../task/prompt-config';
import { requestFor } from '../task/request';
import type { Round } from './attempt';
import { keepingAsk, type Ask } from './converse';
import { decideOperations } from './decide';
import { finishingBody } from './finish';
import { followingUses } from './follow';
import { createRefactorer } from './operations';
import { ResumableReplies } from './resume';
import { generateByModel, type TriesOptions } from './tries';

export async function generate(
  fx: RefactorFx & Can<'post' | 'replies' | 'template'>,
  config: PromptConfig,
  task: Task,
  view: View,
  options: TriesOptions,
): Promise<Round[]> {
  const replies = new ResumableReplies(fx);
  const askOnce = keepingAsk(fx, options.meter, { echo: false });
  const { offer, first, unfinished } = await decideOperations(fx, task, view, askOnce);
  const request = {
    ...(await requestFor(config, task, view)),
    operations: offer,
    refactorer: createRefactorer(fx, task),
  };
  const askStep = replies.wrap(askOnce, true);
  const following = task.finds ? followingUses(fx, config, task, options.evaluate, askStep) : options.evaluate;
  const evaluate = unfinished ? finishingBody(fx, config, task, unfinished, following, askStep) : following;
  const wrapAsk = task.finds ? (ask: Ask): Ask => replies.wrap(ask) : undefined;
  const rounds = await generateByModel(fx, request, { ...options, first, evaluate, wrapAsk });
  replies.finish();
  return rounds;
}
