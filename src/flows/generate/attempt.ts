// One conversation with the model: ask, evaluate the reply, say what is wrong, and ask again.
import { AgentError, ServerUnusable } from '../../core/errors';
import { isSettled, isPublishable, type Outcome } from '../../core/evaluate/select';
import { UNCHANGED } from '../../core/generate/feedback';
import { losesFold, unfolded } from '../../core/generate/folds';
import { needsIn } from '../../core/generate/needs';
import { isHopeless, mostRepairs } from '../../core/generate/repairs';
import { answerOf, describeProblem } from '../../core/reply';
import type { View } from '../../core/task/files';
import type { Can } from '../../effects';
import type { Evaluate } from '../evaluate/evaluate';
import type { Request } from '../task/request';
import { evaluateReply, type Judge } from './candidate';
import type { Ask, Reply } from './converse';
import { Dialogue, type LookUp } from './dialogue';
import { problemsOf } from './failures';

export interface AttemptOptions {
  ask: Ask;
  evaluate: Evaluate;
  lookUp?: LookUp;
  /** The operations that the model has named already. They stand for its first reply. */
  first?: Reply;
  /** The model is slow, so it may be spared long docstrings. */
  mayFold?: boolean;
  /** Which replies that change nothing earn one more round: `echo` is one that writes the text back as it was. */
  retryIfUnchanged?: 'echo' | 'any';
  /** Asked after each round; ends the conversation early. */
  isEnough?: (rounds: readonly Round[]) => boolean;
  onRepair?: (text: string) => void;
}

/** What came of one reply. */
export type Round = Outcome & { reply: Reply };

/** Whether only this request went wrong, so that another may fare better. */
export const isLocalFailure = (error: unknown): error is AgentError =>
  error instanceof AgentError && ['server', 'reply'].includes(error.kind) && !(error instanceof ServerUnusable);

/**
 * The user did not choose what was found, so a model that edits a read-only find is told so, and may answer again. But
 * where a flag would allow the edit, it may belong to the change, and a second answer would be half of that. Only under
 * `fix` does the check show that the rest is enough.
 */
const editsReadOnlyFind = (outcome: Outcome, { files }: View, { fix }: Request): boolean =>
  outcome.kind === 'refused' &&
  !outcome.isFinal &&
  (fix !== undefined || !outcome.refusals.some(({ dir, mask }) => dir ?? mask)) &&
  outcome.refusals.every(({ path }) => files.some((file) => file.path === path && file.readOnly));

/** Tells the model what went wrong, and gives that in a few words; undefined where another round is of no use. */
function giveFeedback(dialogue: Dialogue, outcome: Outcome, reply: Reply): string | undefined {
  if (isPublishable(outcome) && outcome.check) {
    // The model edits what it wrote, not what the formatter made of it.
    dialogue.buildOn(outcome.candidate.view, outcome.unformatted ?? outcome.candidate.changes, outcome.check);
    return outcome.check.summary;
  }
  if (reply.cutOff && !reply.looped) {
    if (reply.capIsFinal) return undefined;
    dialogue.cutOffs += 1;
  }
  const problems =
    outcome.kind === 'unchanged'
      ? [UNCHANGED]
      : outcome.kind === 'refused'
        ? outcome.refusals.map(({ path }) => ({ path, reason: 'it is read-only; change only the other files' }))
        : problemsOf(outcome);
  dialogue.diagnoses ||= outcome.kind === 'unchanged';
  dialogue.reject(problems, reply.cutOff || outcome.kind !== 'unusable');
  return problems.slice(0, 1).map(describeProblem).join();
}

/**
 * Asks until a candidate is accepted, within agent.retries, and gives every round. After a failed check the model sees
 * its own result and edits that. A request that fails loses no candidate that could be published.
 */
export async function attempt(
  fx: Can<'syntax' | 'post'>,
  request: Request,
  { ask, evaluate, lookUp, first, mayFold, retryIfUnchanged, isEnough, onRepair }: AttemptOptions,
): Promise<Round[]> {
  const { settings } = request;
  const dialogue = new Dialogue(request, lookUp, mayFold && !first);
  const evaluateIfIntact: Judge = async (candidate, failure) =>
    losesFold(candidate.changes, dialogue.folds) ? { kind: 'unchanged' } : evaluate(candidate, failure);
  const rounds: Round[] = [];
  let seconds = 0;

  for (let requests = 0; ; requests += 1) {
    await dialogue.readImports(fx.syntax);
    const asked = Date.now();
    let reply: Reply;
    try {
      const given = requests === 0 ? first : undefined;
      reply = given ?? (await ask(dialogue.prompt(dialogue.isAtStart ? undefined : await fx.post.window()), requests));
    } catch (error) {
      if (!rounds.some(isPublishable) || !(isLocalFailure(error) || error instanceof ServerUnusable)) throw error;
      fx.ui.note(`no further repair: ${error.message}`);
      return rounds;
    }
    seconds += (Date.now() - asked) / 1000;
    const needs = dialogue.lookUpsLeft > 0 && !reply.cutOff ? needsIn(answerOf(reply.text)) : [];
    if (lookUp && needs.length > 0) {
      dialogue.show(await lookUp.answer(needs, dialogue.view));
      continue;
    }

    const text = unfolded(reply.text, dialogue.folds);
    const outcome = await evaluateReply(fx, settings, evaluateIfIntact, { ...reply, text }, dialogue);
    // The model has changed a docstring, or may have missed what stands in one.
    if (outcome.kind === 'unchanged' && !outcome.echoed && dialogue.folds.length > 0) {
      onRepair?.('asking again, with the docstrings in full');
      dialogue.unfold();
      continue;
    }
    // A model that explains why it changes nothing has answered.
    const isExplained = outcome.kind === 'unchanged' && !outcome.echoed && !!outcome.remarks?.length;
    const mayRetry = !isExplained && !rounds.some(({ kind }) => kind === 'unchanged');
    rounds.push({ ...outcome, reply });
    if (isEnough?.(rounds)) return rounds;
    const isFinal =
      outcome.kind === 'unchanged'
        ? !(mayRetry && (retryIfUnchanged === 'any' || (retryIfUnchanged === 'echo' && outcome.echoed)))
        : isSettled(outcome) ||
          // What the tool cannot do safely, a small model cannot do by edits.
          (!!reply.isDecided && !isPublishable(outcome)) ||
          (outcome.kind === 'refused' && !(lookUp && editsReadOnlyFind(outcome, dialogue.view, request)));
    const cause = isFinal || rounds.length > mostRepairs(settings) ? undefined : giveFeedback(dialogue, outcome, reply);
    if (cause === undefined) return rounds;
    // Only the whole check may have the last word.
    const isNarrowed = outcome.kind === 'evaluated' && outcome.check?.narrowed;
    if (!isNarrowed && isHopeless(settings, rounds.length, seconds) && !(await fx.post.readsFast())) {
      onRepair?.('no second repair, as the model is slow; --retries 2 asks for it');
      return rounds;
    }
    onRepair?.(`repair ${rounds.length} of ${mostRepairs(settings)}: ${cause}`);
  }
}
