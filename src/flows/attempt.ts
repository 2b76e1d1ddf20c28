import { accumulate } from '../core/changes';
import { answerOf, describeProblem } from '../core/edits';
import { AgentError, ServerUnusable } from '../core/errors';
import type { Prompt } from '../core/exchange';
import type { CheckResult, Finding } from '../core/gates/gate';
import { needsIn } from '../core/needs';
import { applyToShown } from '../core/parts/apply';
import { UNCHANGED } from '../core/prompt/feedback';
import type { Change, View } from '../core/session';
import { Dialogue, type LookedUp } from './dialogue';
import { runGates } from './gates';
import type { GateTools } from './gates/tools';
import type { Request } from './request';

export interface Reply {
  text: string;
  model: string;
  cutOff: boolean;
  looped?: boolean;
  capIsFinal?: boolean;
  /** Where the raw reply is stored. */
  file?: string;
}

export type Ask = (prompt: Prompt, round: number) => Promise<Reply>;

export type LookUp = (needs: readonly string[], view: View) => Promise<LookedUp>;

export interface Steps {
  ask: Ask;
  gates: GateTools;
  /** The model's window, which is asked for only once a prompt has grown. */
  window?: () => Promise<number | undefined>;
  /** Present while finding. */
  lookUp?: LookUp;
  /** Which replies that change nothing earn one more round: `echo` is one that writes the text back as it was. */
  insistAfter?: 'echo' | 'any';
  onRepair?: (text: string) => void;
}

/** `check` is absent where none ran. */
export type Changed = { kind: 'changed'; changes: Change[]; check?: CheckResult; unformatted?: readonly Change[] };
export type Outcome = Changed | { kind: 'unchanged'; echoed?: boolean } | Exclude<Finding, { kind: 'failed' }>;

/** How an attempt ended, with the reply behind that and all that the model had seen by then. */
export type Attempt<O extends Outcome = Outcome> = O & { reply: Reply; view: View };

const cutOff = ({ looped }: Reply): Outcome => ({
  kind: 'unusable',
  problems: [{ reason: `the reply was cut off ${looped ? 'since it kept repeating itself' : 'at the token limit'}` }],
});

/** Applies one reply on top of the `earlier` changes, and passes the net change through the gates. */
export async function judgeReply(
  gates: GateTools,
  reply: Reply,
  instruction: string,
  { view, files, changes: earlier, evidence }: Pick<Dialogue, 'view' | 'files' | 'changes'> & { evidence?: string },
): Promise<Outcome> {
  const result = reply.cutOff ? cutOff(reply) : applyToShown(reply.text, files, instruction);
  if (result.kind !== 'changes') return result;
  const proposed = accumulate(view.files, earlier, result.changes);
  if (proposed.length === 0) return { kind: 'unchanged' };
  const { finding, changes, notes, check, unformatted } = await runGates(gates, {
    instruction,
    evidence,
    files: view.files,
    changes: proposed,
  });
  if (finding && finding.kind !== 'failed') return finding;
  notes.forEach(gates.ui.note);
  if (changes.length === 0) return { kind: 'unchanged', echoed: true };
  return { kind: 'changed', changes, check: finding?.check ?? check, unformatted };
}

/** Whether only this request went wrong, so that another may fare better. */
export const isLocalFailure = (error: unknown): error is AgentError =>
  error instanceof AgentError && ['server', 'reply'].includes(error.kind) && !(error instanceof ServerUnusable);

/** The user did not choose what was found, so a model that edits a read-only find is told so, and may answer again. */
const editsReadOnlyFind = (outcome: Outcome, { files }: View): boolean =>
  outcome.kind === 'refused' &&
  outcome.refusals.every(({ path }) => files.some((file) => file.path === path && file.readOnly));

/** Tells the model what went wrong, and gives that in a few words; undefined where another round is of no use. */
function repair(dialogue: Dialogue, outcome: Outcome, reply: Reply): string | undefined {
  if (outcome.kind === 'changed') {
    if (outcome.check?.passed !== false) return undefined;
    // The gates would take the formatter's respellings for the model's.
    dialogue.buildOn(outcome.unformatted ?? outcome.changes, outcome.check);
    return outcome.check.summary;
  }
  if (reply.cutOff && !reply.looped) {
    if (reply.capIsFinal) return undefined;
    dialogue.cutOffs += 1;
  }
  const problems =
    outcome.kind === 'unusable'
      ? outcome.problems
      : outcome.kind === 'refused'
        ? outcome.refusals.map(({ path }) => ({ path, reason: 'it is read-only; change only the other files' }))
        : [UNCHANGED];
  dialogue.diagnoses ||= outcome.kind === 'unchanged';
  dialogue.reject(problems, reply.cutOff || outcome.kind !== 'unusable' || outcome.lifting !== undefined);
  return problems.slice(0, 1).map(describeProblem).join();
}

/**
 * Asks until a reply passes every gate, within agent.retries. After a failed check the model sees its own result and
 * edits that. The last change that applied is never thrown away, whatever a later round does.
 */
export async function attempt(request: Request, steps: Steps): Promise<Attempt> {
  const { instruction, settings } = request;
  const dialogue = new Dialogue(request, steps.lookUp ? settings.lookups : 0);
  let kept: Attempt | undefined;
  let [repairs, insistAfter] = [0, steps.insistAfter];

  for (let round = 0; ; round += 1) {
    let reply: Reply;
    try {
      reply = await steps.ask(dialogue.prompt(dialogue.isAtStart ? undefined : await steps.window?.()), round);
    } catch (error) {
      if (!kept || !(isLocalFailure(error) || error instanceof ServerUnusable)) throw error;
      steps.gates.ui.note(`no further repair: ${error.message}`);
      return kept;
    }
    const needs = dialogue.lookUpsLeft > 0 && !reply.cutOff ? needsIn(answerOf(reply.text)) : [];
    if (steps.lookUp && needs.length > 0) {
      dialogue.show(await steps.lookUp(needs, dialogue.view));
      continue;
    }

    const outcome = await judgeReply(steps.gates, reply, instruction, dialogue);
    const result = { ...outcome, reply, view: dialogue.view };
    if (outcome.kind === 'changed') kept = result;
    const isFinal =
      outcome.kind === 'unchanged'
        ? !(insistAfter === 'any' || (insistAfter === 'echo' && outcome.echoed))
        : outcome.kind === 'refused' && !(steps.lookUp && editsReadOnlyFind(outcome, dialogue.view));
    const cause = isFinal || repairs >= settings.retries ? undefined : repair(dialogue, outcome, reply);
    if (cause === undefined) return kept ?? result;
    if (outcome.kind === 'unchanged') insistAfter = undefined;
    repairs += 1;
    steps.onRepair?.(`repair ${repairs} of ${settings.retries}: ${cause}`);
  }
}
