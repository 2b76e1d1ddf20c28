// Generates the candidates for a task from the model: its edits, its operations, and the uses that must follow them.
import type { View } from '../../core/task/files';
import type { Task } from '../../core/task/task';
import type { Can } from '../../effects';
import { measureRoom } from '../locate/room';
import type { RefactorFx } from '../refactor/draft';
import type { PromptConfig } from '../task/prompt-config';
import { requestFor } from '../task/request';
import type { Round } from './attempt';
import { keepingAsk } from './converse';
import { followingUses } from './follow';
import { offerFor } from './offer';
import { createRefactorer } from './operations';
import { ResumableReplies } from './resume';
import { generateByModel, type TriesOptions } from './tries';

export async function generate(
  fx: RefactorFx & Can<'post' | 'replies'>,
  config: PromptConfig,
  task: Task,
  view: View,
  options: TriesOptions,
): Promise<Round[]> {
  const isAmple = task.finds === true && (await measureRoom(fx)).isAmple;
  const request = {
    ...(await requestFor(config, task, view)),
    operations: await offerFor(fx, task, view, isAmple),
    refactorer: createRefactorer(fx, task),
  };
  if (!task.finds) return generateByModel(fx, request, options);

  const replies = new ResumableReplies(fx);
  const askAboutUse = replies.wrap(keepingAsk(fx, options.meter, { echo: false }), true);
  const evaluate = followingUses(fx, config, task, options.evaluate, askAboutUse);
  const rounds = await generateByModel(fx, request, { ...options, evaluate, wrapAsk: (ask) => replies.wrap(ask) });
  replies.finish();
  return rounds;
}
