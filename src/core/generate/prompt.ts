// Builds the prompts for a change and for a question.
import { estimateTokens, type Prompt } from '../model/exchange';
import type { Offer } from '../operations/offer';
import { shownText, textsAt } from '../view/extent';
import type { Scope } from '../policy/scope';
import { folded, type Fold } from './folds';
import { fenceFor, rewrites, type Format } from './format';
import { grammarFor } from './grammar';
import { findSwap } from './swap';
import { fileTags, namedTag, tagged, type File, type Named } from './tags';

export interface Templates {
  builtIn: Record<'system' | 'removal' | 'part' | Format, string>;
  instructions: string[];
  examples: Named[];
}

/** What a request opens with. Later rounds keep it, byte for byte. */
export interface Opening {
  templates: Templates;
  /** AGENTS.md and the like. */
  rules: readonly Named[];
  scope: Scope;
  format: Format;
  files: readonly File[];
  attachments: readonly Named[];
  /** The instructions that a follow-up's files have been through. */
  earlier: readonly string[];
  operations?: Offer;
  instruction: string;
  /** Tells the model how it can ask to see more. */
  lookUpOffer?: string;
  /** It says what is wrong before it changes anything. */
  diagnoses?: boolean;
}

/** What the model answers now. */
export interface PromptState {
  files: readonly File[];
  format: Format;
  /** What has been added to the opening, oldest first. */
  additions: readonly string[];
  mayLookUp: boolean;
  constrain: boolean;
  diagnoses?: boolean;
  /** The docstrings of which only the summary is shown. */
  folds?: readonly Fold[];
}

const sizesOf = (parts: readonly Named[]): Prompt['parts'] =>
  parts.map(({ path, text }) => ({ name: path, bytes: new TextEncoder().encode(text).length }));

const asShown = (files: readonly File[]): Named[] => files.map((file) => ({ path: file.path, text: shownText(file) }));

/** Told to write "the complete file", a small model that sees a part makes up the rest. */
export function formatText({ builtIn }: Templates, format: Format, files: readonly File[]): string {
  const writable = files.filter(({ readOnly }) => !readOnly);
  const onlyParts = writable.length > 0 && writable.every(({ ranges }) => ranges);
  const text = builtIn[format === 'whole' && onlyParts ? 'part' : format].trim().replaceAll('```', fenceFor(files));
  // Small models copy the example's indentation, so dedent the example for top-level code.
  const isFlush =
    onlyParts && writable.some((file) => textsAt(file.text, file.ranges).some((part) => /^\S/.test(part)));
  return format === 'whole' && isFlush ? text.replace(/^ {4}/gm, '').replace('self, ', '') : text;
}

function systemText({ templates, rules, scope, format, files }: Opening): string {
  const { builtIn, instructions, examples } = templates;
  const limits = [
    ...(scope.dirs.includes('.') ? [] : [`Write only inside: ${scope.dirs.join(', ')}`]),
    ...(scope.masks.length > 0 ? [`Write only files that match: ${scope.masks.join(', ')}`] : []),
  ];
  const ownRules = [
    ...(instructions.length > 0 ? [tagged('rules', instructions.join('\n'))] : []),
    ...rules.map((file) => namedTag('rules', file)),
  ];
  return [
    [builtIn.system.trim(), ...limits].join('\n'),
    formatText(templates, format, files),
    ...(ownRules.length > 0 ? ["This project's own rules follow, and win where they disagree.", ...ownRules] : []),
    ...examples.map((file) => namedTag('example', file)),
  ].join('\n\n');
}

const MOST_REMINDED = 5;
export const IN_FULL = 'Only parts are shown. Write each part that you change in full, and nothing around it.';
const KEEP_READ_ONLY = 'Never change a read-only file.';

/** A small model forgets a path that stands far above, and makes one up. */
function reminders(opening: Opening, writable: readonly File[], offersSwap: boolean): string[] {
  const { templates, files, format, lookUpOffer, diagnoses = false } = opening;
  const paths = writable.map(({ path }) => JSON.stringify(path));
  const lines = [
    ...(paths.length > 0 && paths.length <= MOST_REMINDED ? [`You may change: ${paths.join(', ')}`] : []),
    ...(files.some(({ readOnly, readOnlyRanges }) => readOnly || readOnlyRanges?.length) ? [KEEP_READ_ONLY] : []),
    ...(writable.some(({ ranges }) => !ranges) ? [templates.builtIn.removal.trim()] : []),
    ...(rewrites(format) && writable.some(({ ranges }) => ranges) ? [IN_FULL] : []),
    ...(lookUpOffer ? [lookUpOffer] : []),
    ...(paths.length > 0 && !offersSwap ? replyStartHint(format, diagnoses) : []),
  ];
  return lines.length > 0 ? [lines.join('\n')] : [];
}

/**
 * A small model would else answer in the prompt's own tags, which a grammar then turns into NO CHANGES. Where it has to
 * find a fault, it writes the text back as it was unless it has first put the fault into words.
 */
export function replyStartHint(format: Format, diagnoses: boolean): string[] {
  if (format === 'lines' || format === 'diff') return [];
  const brevity = format === 'short' ? 'Write only the lines that change. ' : '';
  return [
    diagnoses
      ? `${brevity}First say in one sentence what is wrong in the code that you may change. Then begin the change with "File: ".`
      : `${brevity}Begin a change with "File: ".`,
  ];
}

const EDIT_TOKENS = 1024;

function replySize(format: Format, texts: readonly Named[]): Pick<Prompt, 'minReplyTokens' | 'replyTokens'> {
  const sizes = texts.map(({ text }) => estimateTokens(text));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const smallest = sizes.reduce((least, size) => Math.min(least, size), total);
  return rewrites(format)
    ? { minReplyTokens: 64 + smallest, replyTokens: EDIT_TOKENS + total * 2 }
    : { minReplyTokens: 64, replyTokens: EDIT_TOKENS + Math.ceil(total / 2) };
}

const writtenBack = (texts: readonly Named[], fence: string): string =>
  texts.map(({ path, text }) => `File: ${path}\n${fence}\n${text.replace(/(?<!\n)$/, '\n')}${fence}`).join('\n\n');

/** Stable text first, then the instruction and what later rounds add, so that a prefix cache holds all but the end. */
export function buildPrompt(opening: Opening, round: PromptState): Prompt {
  const { files, attachments, earlier, operations } = opening;
  const writable = files.filter((file) => !file.readOnly);
  const offer = opening.format === 'short' && !opening.diagnoses ? findSwap(opening.instruction, files) : undefined;
  const fold = (text: string): string => folded(text, round.folds ?? []);
  const user = [
    ...files.filter((file) => file.readOnly).flatMap(fileTags),
    ...writable.flatMap(fileTags).map(fold),
    ...attachments.map((attachment) => namedTag('attachment', attachment)),
    ...earlier.map((instruction) => tagged('already-done', instruction)),
    ...reminders(opening, writable, !!(offer ?? operations)),
    tagged('instruction', opening.instruction),
    ...(offer ? [offer.hint] : []),
    ...(operations ? [operations.text] : []),
  ].join('\n\n');
  const texts = round.files
    .filter((file) => !file.readOnly)
    .flatMap(({ path, text, ranges }) => textsAt(text, ranges).map((part) => ({ path, text: fold(part) })));
  const fence = fenceFor(round.files);
  const swap = round.additions.length === 0 ? offer?.line : undefined;
  return {
    system: systemText(opening),
    user: [user, ...round.additions.map(fold)].join('\n\n'),
    opening: user.length,
    grammar: round.constrain
      ? grammarFor(round.format, fence, round.files, { ...round, swap, operation: operations?.rule })
      : undefined,
    expected: round.format === 'whole' && texts.length > 0 ? writtenBack(texts, fence) : undefined,
    parts: sizesOf([...asShown(round.files), ...attachments]),
    ...replySize(round.format, texts),
  };
}

export function buildQuestion(
  system: string,
  files: readonly File[],
  attachments: readonly Named[],
  question: string,
): Prompt {
  const user = [
    ...files.flatMap((file) => fileTags({ ...file, readOnly: false })),
    ...attachments.map((attachment) => namedTag('attachment', attachment)),
    question,
  ];
  return {
    system: system.trim(),
    user: user.join('\n\n'),
    parts: sizesOf([...asShown(files), ...attachments]),
  };
}
