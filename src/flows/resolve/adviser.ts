// Asks the model about one conflict after another, and accepts only an answer that can be trusted.
import { AgentError } from '../../core/errors';
import type { Completion, Prompt } from '../../core/model/exchange';
import { answerOf } from '../../core/reply';
import { readBlock, readChoice, readEdited } from '../../core/resolve/answer';
import { linesWith, type Conflict, type MarkedFile } from '../../core/resolve/conflict';
import type { Decision } from '../../core/resolve/decisions';
import { toText, type ConflictLines } from '../../core/resolve/markers';
import { findLikely, isEquivalent, listOptions, type ResolutionOption } from '../../core/resolve/options';
import {
  buildChoosing,
  buildWriting,
  isSmallModel,
  reorder,
  showConflict,
  type Question,
} from '../../core/resolve/prompt';
import type { Settings } from '../../core/settings';
import { allDefinitions } from '../../core/syntax/definitions';
import { firstLine, shorten } from '../../core/text/wording';
import type { Can } from '../../effects';
import { isLocalFailure } from '../generate/attempt';
import { converse, type Meter } from '../generate/converse';
import { placeReply } from '../generate/place';

type Fx = Can<'syntax' | 'template' | 'post'>;

const LARGE_WINDOW = 32_768;
const [FEW_LINES, MANY_LINES] = [3, 60];
const MESSAGE_CHARS = 600;
const TOO_SMALL = { reason: 'the model is too small to be trusted with it' };

/** Whether a resolution brings no parse error and no doubled definition that the sides lack. */
async function isWellFormed(
  { syntax }: Fx,
  file: MarkedFile,
  conflict: Conflict,
  lines: ConflictLines,
): Promise<boolean> {
  async function countFaults(resolution: ConflictLines, side: 'ours' | 'theirs'): Promise<number> {
    const text = toText(linesWith(file, conflict, resolution, side));
    const outline = await syntax.outline(file.path, text);
    if (!outline) return (await syntax.faults(file.path, text))?.length ?? 0;
    const names = allDefinitions(outline).map(({ name }) => name);
    return outline.errors.length + names.length - new Set(names).size;
  }
  const known = Math.max(await countFaults(conflict.ours, 'ours'), await countFaults(conflict.theirs, 'theirs'));
  // A bracket may open in one conflict and close in another, so either side of the others may be the fitting one.
  return (await countFaults(lines, 'ours')) <= known || (await countFaults(lines, 'theirs')) <= known;
}

/** An edit in one of the reply formats. Git's markers look like those of SEARCH/REPLACE, so a word stands in for a hunk. */
async function readEdit(fx: Fx, answer: string, { file, conflict }: Question): Promise<ConflictLines | undefined> {
  const inFile = ({ span }: Pick<Conflict, 'span'>): string => toText(file.lines.slice(span.start, span.end));
  let [reply, text] = [answer.replace(showConflict(conflict), () => inFile(conflict)), toText(file.lines)];
  const quoted = file.conflicts.flatMap(({ hunks }) => hunks.map(inFile)).filter((hunk) => reply.includes(hunk));
  const standIn = (at: number): string => `merge_conflict_${at}_stands_here\n`;
  quoted.forEach((hunk, at) => {
    [reply, text] = [reply.replace(hunk, standIn(at)), text.replace(hunk, standIn(at))];
  });
  const shown = { path: file.path, text, mode: '100644', readOnly: false, dirty: false } as const;
  const placed = await placeReply(fx, reply, [shown], '');
  const edited = placed.kind === 'changes' && placed.changes.length === 1 ? placed.changes[0] : undefined;
  if (edited?.path !== file.path || edited.text === null) return undefined;
  const restored = quoted.reduce((result, hunk, at) => result.replace(standIn(at), () => hunk), edited.text);
  return readEdited(restored, file, conflict);
}

export class Adviser {
  /** The model that has answered. */
  model: string | undefined;
  /** The one that the server names before any request. */
  private listed: string | undefined;
  /** Why the model cannot be asked, once that is known. */
  failure: AgentError | undefined;

  constructor(
    private readonly fx: Fx,
    private readonly settings: Pick<Settings, 'url' | 'model' | 'constrain'>,
    private readonly meter: Meter,
  ) {}

  private get isSmall(): boolean {
    const { url, model } = this.settings;
    return [this.model, this.listed, model].some((name) => name && isSmallModel(name, !url));
  }

  async decide(file: MarkedFile, conflict: Conflict, messages: () => Promise<Question['messages']>): Promise<Decision> {
    if (this.failure) return { reason: 'it needs a model' };
    const likely = findLikely(file.path, conflict);
    this.listed ??= await this.fx.post.modelName();
    if (this.isSmall && !likely) return TOO_SMALL;
    const isRoomy = ((await this.fx.post.window()) ?? 0) >= LARGE_WINDOW && !this.isSmall;
    const show = (all: ConflictLines): ConflictLines =>
      isRoomy ? all.map((text) => shorten(text.trim(), MESSAGE_CHARS)) : all.slice(0, 1).map(firstLine);
    const { ours, theirs } = await messages();
    const contextLines = isRoomy ? MANY_LINES : FEW_LINES;
    try {
      const lines = await this.consult(
        { file, conflict, contextLines, messages: { ours: show(ours), theirs: show(theirs) } },
        likely,
      );
      return 'reason' in lines ? lines : { lines, by: 'model' };
    } catch (error) {
      if (isLocalFailure(error)) return { reason: `the request failed: ${firstLine(error.message)}` };
      if (!(error instanceof AgentError) || error.kind === 'interrupted') throw error;
      this.failure = error;
      return { reason: 'it needs a model' };
    }
  }

  private async ask(prompt: Prompt): Promise<Completion> {
    const completion = await converse(this.fx, prompt, {});
    this.meter.add(completion);
    this.model = completion.model;
    return completion;
  }

  /** A choice counts only if the model makes it in both orders. Where it says that no option is right, it may write. */
  private async consult(
    question: Question,
    likely: ConflictLines | undefined,
  ): Promise<ConflictLines | { reason: string }> {
    const { fx, settings } = this;
    const { file, conflict } = question;
    const system = await fx.template.builtIn('resolve');
    const options: ResolutionOption[] = [];
    for (const option of listOptions(conflict)) {
      const isNew = !options.some(({ name, lines }) => name === option.name || isEquivalent(lines, option.lines));
      if (isNew && (await isWellFormed(fx, file, conflict, option.lines))) options.push(option);
    }
    const answerTo = async (
      prompt: Prompt,
      offered: readonly ResolutionOption[],
    ): Promise<ResolutionOption | ConflictLines | 'none' | undefined> => {
      const { text, cutOff } = await this.ask(prompt);
      const answer = cutOff ? '' : answerOf(text);
      return readChoice(answer, offered) ?? (await readEdit(fx, answer, question)) ?? readBlock(answer, file, conflict);
    };
    const choose = (offered: readonly ResolutionOption[]): ReturnType<typeof answerTo> =>
      answerTo(buildChoosing(system, question, offered, settings.constrain), offered);

    let answer = options.length > 0 ? await choose(options) : 'none';
    if (answer === 'none' && !this.isSmall) answer = await answerTo(buildWriting(system, question), []);
    if (answer === 'none') return { reason: 'the model found no resolution' };
    if (!answer) return { reason: "the model's reply is no resolution of it" };
    const lines = 'name' in answer ? answer.lines : answer;
    if (this.isSmall && !(likely && isEquivalent(lines, likely))) return TOO_SMALL;
    if ('name' in answer)
      return (await choose(reorder(options))) === answer
        ? lines
        : { reason: 'the model chose differently when the options were reordered' };
    return (await isWellFormed(fx, file, conflict, lines))
      ? lines
      : { reason: "the model's resolution does not parse, or defines a name twice" };
  }
}
