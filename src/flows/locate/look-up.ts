// Answers a model's NEED lines: each in full, or with what was left out and how to get it.
import { parseNeed, FULL_OFFER, WRITE_OFFER } from '../../core/generate/needs';
import { CHARS_PER_TOKEN } from '../../core/model/exchange';
import { spellingFault } from '../../core/policy/names';
import { isWritable, policyError, scopeRefusal } from '../../core/policy/scope';
import type { ShownFile, View } from '../../core/task/files';
import type { UserInput } from '../../core/task/task';
import { shorten } from '../../core/text/wording';
import { shownText, widenParts } from '../../core/view/extent';
import type { Can } from '../../effects';
import type { LookUp } from '../generate/dialogue';
import { LONGEST_LOG } from '../task/input';
import type { PromptConfig } from '../task/prompt-config';
import { asShown } from '../view/gather';
import { addPlace, lastName, matchPath, type Answering } from './answer-place';
import { addMatches } from './answer-search';
import { openCorpus } from './corpus';
import { describeExcerpts, Excerpts, type Excerpt } from './excerpts';
import { measureRoom, type Room } from './room';

export interface LookUpOptions {
  /** The instruction or the question, with its attachments. */
  topic: string;
  room: Room;
  /** The commit to read, in place of the working tree. */
  commit?: string;
  /** Confines the look-ups. */
  within?: ReadonlySet<string>;
  /** Absent where the model only reads. */
  mayWrite?: (path: string) => boolean;
  /** What a model without ample room is told of look-ups. By default that is nothing, and its prompt stays as short. */
  briefOffer?: string;
}

export type LookUpConfig = Pick<PromptConfig, 'scope' | 'settings'> & Partial<Pick<PromptConfig, 'rulesFor'>>;

const ROUNDS = { usual: 3, ample: 10 };
const MOST_NEEDS = 50;
/** The rest of the window is for the reply and its repairs. */
const SHARE_OF_WINDOW = 0.7;
/** Past this, a model without ample room is too slow to be sent more. */
const LARGEST_USEFUL_WINDOW = 48_000;
const FEWEST_CHARS = 500;

export const topicOf = ({ instruction, attachments }: UserInput): string =>
  [instruction, ...attachments.map(({ text }) => text)].join('\n');

/** The characters that one step may add to a prompt that holds these files. It leaves room for further steps. */
export function charsToAdd({ window, isAmple }: Room, topic: string, files: readonly ShownFile[]): number {
  const chars = (isAmple ? window : Math.min(window, LARGEST_USEFUL_WINDOW)) * CHARS_PER_TOKEN;
  const taken = files.reduce((sum, file) => sum + shownText(file).length, Math.min(topic.length, LONGEST_LOG));
  const free = chars * SHARE_OF_WINDOW - taken;
  return Math.max(FEWEST_CHARS, isAmple ? free * 0.6 : Math.min(chars / 5, free));
}

/** Answers from the files that `list --dir .` could pile. */
export function createLookUp(
  fx: Can<'read' | 'syntax'>,
  { scope, settings, rulesFor }: LookUpConfig,
  { topic, room, commit, within, mayWrite, briefOffer }: LookUpOptions,
): LookUp {
  const corpus = openCorpus(fx, (path) => scope.fitsMask(path) && (within?.has(path) ?? true), commit);

  /** The model says that the change needs this file. If it may not write there, the user must decide. */
  async function askToWrite(answering: Answering, typed: string, view: View): Promise<string | undefined> {
    const [match, other] = matchPath(typed, await corpus.list());
    const known = other === undefined ? match : undefined;
    const path = known ?? typed.replace(/^\.\//, '');
    if (!mayWrite || spellingFault(path)) return 'it cannot be written.';
    const isGiven = view.files.some((file) => file.path === path && !file.readOnly);
    if (known && (isGiven || mayWrite(path))) return addPlace(answering, path);
    if (!known && !scopeRefusal(scope, path) && !fx.read.kindOf(path)) return 'it does not exist yet.';
    const refusal = scopeRefusal(scope, path) ?? { path, reason: 'is not writable here', hint: 'give its path too' };
    throw policyError([{ ...refusal, reason: `must change too, says the model, but it ${refusal.reason}` }]);
  }

  function answerNeed(answering: Answering, need: string, view: View): Promise<string | undefined> {
    const { kind, text } = parseNeed(need);
    if (kind === 'place') return addPlace(answering, text);
    if (kind === 'write') return askToWrite(answering, text, view);
    const asWord = kind === 'uses';
    const { excerpts, chars } = answering;
    return addMatches(corpus, excerpts, { text: (asWord && lastName(text)) || text, asWord, chars });
  }

  /** Lines that were shown as read-only stay so, and their tags must say it. */
  function show({ file, ranges }: Excerpt, view: View): ShownFile {
    const shown = { ...asShown(file, !mayWrite?.(file.path)), ranges };
    const earlier = view.files.find(({ path }) => path === file.path);
    const isGuarded = earlier && !shown.readOnly && (earlier.readOnly || !!earlier.readOnlyRanges?.length);
    return isGuarded ? widenParts(earlier, shown) : shown;
  }

  const answer: LookUp['answer'] = async (needs, view) => {
    const excerpts = new Excerpts(view.files, charsToAdd(room, topic, view.files));
    const [answered, unread] = [needs.slice(0, MOST_NEEDS), needs.slice(MOST_NEEDS)];
    const missing: string[] = [];
    for (const [at, need] of answered.entries()) {
      const before = new Set(excerpts.all);
      const chars = excerpts.room / (answered.length - at);
      const leftOut = await answerNeed({ ...fx, corpus, excerpts, topic, chars }, need, view);
      const fresh = excerpts.all.filter((excerpt) => !before.has(excerpt));
      const isRepeat = fresh.length === 0 && leftOut === undefined;
      if (leftOut !== undefined) missing.push(`${need}: ${leftOut}`);
      if (isRepeat) missing.push(`${need}: all of it is shown above.`);
      const told = fresh.length > 0 ? `showing ${describeExcerpts(fresh)}` : 'there is nothing more to show';
      const partly = fresh.length > 0 && leftOut !== undefined ? '; it is told what was left out' : '';
      fx.ui.note(`the model asks for ${shorten(need, 100)}: ${shorten(told, 300)}${partly}`);
    }
    if (unread.length > 0)
      missing.push(`Only the first ${MOST_NEEDS} lines were answered. Ask again from: ${unread[0] ?? ''}`);
    const files = excerpts.all.map((excerpt) => show(excerpt, view));
    return { files, missing, rules: (await rulesFor?.(files)) ?? [] };
  };

  const fullOffer = mayWrite ? `${FULL_OFFER}\n${WRITE_OFFER}` : FULL_OFFER;
  const rounds = settings.lookups ?? (room.isAmple ? ROUNDS.ample : ROUNDS.usual);
  return { rounds, offer: rounds === 0 ? undefined : room.isAmple ? fullOffer : briefOffer, answer };
}

/** Look-ups for a task whose files come from a proposal, as in a follow-up or a redo. */
export async function lookUpBeyond(
  fx: Can<'read' | 'syntax' | 'post'>,
  config: LookUpConfig,
  input: UserInput,
  options: Pick<LookUpOptions, 'commit' | 'within'> & { isFixed?: (path: string) => boolean } = {},
): Promise<LookUp> {
  const { scope } = config;
  const mayWrite = (path: string): boolean =>
    isWritable(scope, path, false) && !scope.isProtected?.(path) && !options.isFixed?.(path);
  return createLookUp(fx, config, { ...options, topic: topicOf(input), room: await measureRoom(fx), mayWrite });
}
