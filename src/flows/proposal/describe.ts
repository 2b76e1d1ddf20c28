// Has the model write a commit message.
import { answerOf } from '../../core/reply';
import { AgentError } from '../../core/errors';
import { buildDescribing, messageIn, type Described } from '../../core/generate/describe';
import { firstLine } from '../../core/text/wording';
import type { Can } from '../../effects';
import { converse, type Meter } from '../generate/converse';

export const RECENT_SUBJECTS = 8;

/** A commit message that the model writes from the patch. Where that fails it warns, and gives undefined. */
export async function describeChange(
  fx: Can<'read' | 'template' | 'post'>,
  change: Omit<Described, 'subjects'>,
  meter?: Meter,
): Promise<string | undefined> {
  const subjects = (await fx.read.recentMessages(RECENT_SUBJECTS)).map(firstLine);
  const prompt = buildDescribing(await fx.template.builtIn('describe'), { ...change, subjects });
  let cause = 'its answer was no commit message';
  try {
    const completion = await converse(fx, prompt, {});
    meter?.add(completion);
    const message = completion.cutOff ? undefined : messageIn(answerOf(completion.text), subjects);
    if (message) return message;
  } catch (error) {
    if (!(error instanceof AgentError) || error.kind === 'interrupted') throw error;
    cause = error.message;
  }
  fx.ui.warn(`the instruction serves as the message, since the model did not describe the change: ${cause}`);
  return undefined;
}
