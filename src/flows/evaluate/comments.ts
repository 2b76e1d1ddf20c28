// Gets the model's comments on a change, for `review --ask`.
import { buildReviewPrompt, chunksOf, commentsIn } from '../../core/evaluate/comments';
import type { Annotation } from '../../core/evaluate/report';
import { CHARS_PER_TOKEN } from '../../core/model/exchange';
import { answerOf } from '../../core/reply';
import type { Settings } from '../../core/settings';
import { pathsOf } from '../../core/task/changes';
import { showPath } from '../../core/text/quoting';
import { plural, somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';
import type { Meter } from '../generate/converse';
import { createLookUp } from '../locate/look-up';
import { inquire } from '../locate/question';
import { measureRoom } from '../locate/room';
import type { CommittedDiff } from '../proposal/diffs';

/** One request for each changed file, or for each half window of a large change. Look-ups read `commit`. */
export async function askForComments(
  fx: Can<'read' | 'syntax' | 'template' | 'post'>,
  diffs: readonly CommittedDiff[],
  { purpose, commit, settings, meter }: { purpose: string; commit: string; settings: Settings; meter: Meter },
): Promise<Annotation[]> {
  const withheld = pathsOf(diffs.filter(({ sendable }) => !sendable));
  if (withheld.length > 0) fx.ui.warn(`not shown to the model, as a likely secret or filtered: ${somePaths(withheld)}`);
  const [system, room, scope] = await Promise.all([fx.template.builtIn('review'), measureRoom(fx), fx.read.scope()]);
  const chunks = diffs.flatMap((diff) => (diff.sendable ? chunksOf(diff, (room.window * CHARS_PER_TOKEN) / 2) : []));
  const annotations: Annotation[] = [];
  for (const chunk of chunks) {
    const lookUp = createLookUp(fx, { scope, settings }, { topic: chunk.text, room, commit });
    // The grammar for comments has no NEED line.
    const prompt = buildReviewPrompt(system, purpose, chunk, settings.constrain && !lookUp.offer);
    const completion = await inquire(fx, prompt, { lookUp, files: [], meter });
    const { comments, stray } = commentsIn(answerOf(completion.text), chunk);
    if (stray > 0) fx.ui.note(`${showPath(chunk.path)}: left out ${plural(stray, 'comment')} on unchanged lines`);
    if (completion.cutOff) fx.ui.warn(`${showPath(chunk.path)}: the model's comments were cut off`);
    annotations.push(...comments);
  }
  return annotations;
}
