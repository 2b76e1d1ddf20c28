// Builds the prompts that ask a model to choose or to write the resolution of one conflict.
import { tagged } from '../generate/tags';
import { estimateTokens, type Prompt } from '../model/exchange';
import { baseName } from '../text/paths';
import type { Conflict, MarkedFile } from './conflict';
import { toText, type ConflictLines } from './markers';
import type { ResolutionOption } from './options';

export interface Question {
  file: MarkedFile;
  conflict: Conflict;
  /** What each side's commits say of this file, newest first. */
  messages: Record<'ours' | 'theirs', ConflictLines>;
  contextLines: number;
}

export const LETTERS = 'ABCDE';
const CHOICE_TOKENS = 16;

/** Models with fewer billions of parameters only confirm the likely resolution. */
const LARGE_BILLIONS = 14;

/** By the size in its name. Without one, a server's model counts as large, as the hosted ones are. */
export function isSmallModel(name: string, isEmbedded: boolean): boolean {
  const [, experts = 1, size, unit] = /(?<![\d.])(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z])/i.exec(baseName(name)) ?? [];
  if (!size) return isEmbedded;
  return unit?.toLowerCase() === 'm' || Number(experts) * Number(size) < LARGE_BILLIONS;
}

/** The same options with each in another place, so that a liking for one letter is no agreement. */
export function reorder<T>(options: readonly T[]): T[] {
  const half = Math.ceil(options.length / 2);
  return [...options.slice(half), ...options.slice(0, half)];
}

export const showConflict = ({ ours, base, theirs }: Conflict): string =>
  toText(['<<<<<<< ours', ...ours, '||||||| base', ...base, '=======', ...theirs, '>>>>>>> theirs']);

function showQuestion({ file, conflict, messages, contextLines }: Question): string {
  const { start, end } = conflict.span;
  const index = file.conflicts.indexOf(conflict);
  const above = file.lines.slice(Math.max(start - contextLines, file.conflicts[index - 1]?.span.end ?? 0), start);
  const below = file.lines.slice(end, Math.min(end + contextLines, file.conflicts[index + 1]?.span.start ?? Infinity));
  const commits = (['ours', 'theirs'] as const).flatMap((side) => messages[side].map((text) => `${side}: ${text}`));
  return [
    ...(commits.length > 0 ? [tagged('commits', toText(commits))] : []),
    tagged('file', toText(above) + showConflict(conflict) + toText(below), ` path=${JSON.stringify(file.path)}`),
  ].join('\n');
}

function showOption({ name, lines }: ResolutionOption): string {
  if (name === 'merged') return `both changes, merged:\n${tagged('merged', toText(lines))}`;
  if (name.includes(' ')) return `both, ${name}`;
  return lines.length === 0 ? `${name} only, which deletes these lines` : `${name} only`;
}

function buildPrompt(system: string, question: Question, request: string, replyTokens: number): Prompt {
  const opening = showQuestion(question);
  return { system: system.trim(), user: `${opening}\n${request}`, opening: opening.length, replyTokens, parts: [] };
}

export function buildChoosing(
  system: string,
  question: Question,
  options: readonly ResolutionOption[],
  constrain: boolean,
): Prompt {
  const listed = options.map((option, at) => `${LETTERS[at]}: ${showOption(option)}`);
  const request = `${toText(listed)}Which is right? Reply with its letter only, or NONE.`;
  const grammar = constrain ? `root ::= [${LETTERS.slice(0, options.length)}] | "NONE"` : undefined;
  return { ...buildPrompt(system, question, request, CHOICE_TOKENS), grammar };
}

export const buildWriting = (system: string, question: Question): Prompt =>
  buildPrompt(
    system,
    question,
    'Write the lines that replace the conflict, from its first marker to its last, with their indentation, in one fenced code block. If you cannot be sure, reply NONE.',
    2 * estimateTokens(showConflict(question.conflict)) + 200,
  );
