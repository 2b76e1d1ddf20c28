// Builds the prompt that asks for a commit message, and reads its answer.
import type { Prompt } from '../model/exchange';
import { SUBJECT_LENGTH } from '../proposal/message';
import { shorten } from '../text/wording';
import { tagged } from './tags';

// A slow model reads about a hundred characters a second, and the start of a patch says most of it.
const PATCH_CHARS = 3000;
const INSTRUCTION_CHARS = 500;
const MESSAGE_TOKENS = 200;

export interface Described {
  patch: string;
  instruction: string;
  subjects: readonly string[];
}

export function buildMessagePrompt(system: string, subjects: readonly string[], sections: readonly string[]): Prompt {
  const user = [...(subjects.length > 0 ? [tagged('recent-subjects', subjects.join('\n'))] : []), ...sections];
  return { system: system.trim(), user: user.join('\n\n'), replyTokens: MESSAGE_TOKENS, parts: [] };
}

export const buildDescribing = (system: string, { patch, instruction, subjects }: Described): Prompt =>
  buildMessagePrompt(system, subjects, [
    tagged('diff', shorten(patch, PATCH_CHARS)),
    tagged('purpose', shorten(instruction, INSTRUCTION_CHARS)),
  ]);

const LABEL = /^\W*(?:commit )?(?:subject(?: line)?|message)\W*:[*\s]*/i;
const INTRODUCTION = /^.*\bcommit (?:message|subject)\b.*:\s*\n/i;
const INTRODUCED_BLOCK = /^(?:.*:\s*\n)?```(?:text|git\w*)?\r?\n([^]*?)\n```(?![^]*```)/;
const NO_SUBJECT = /^(?:File: |diff --git|[-+]{3} |[<=>]{3}|NO CHANGES$|[<{[]\s*$)|:$/;
// A model's text must not sign in anybody's name, nor pose as one of our trailers.
const TRAILER = /^(?:Agent-\w+|[\w-]+-by): /i;

/** The commit message in a model's answer; undefined where the answer is none, or only copies a recent subject. */
export function messageIn(answer: string, subjects: readonly string[], longest = SUBJECT_LENGTH): string | undefined {
  const lines = (INTRODUCED_BLOCK.exec(answer.trim())?.[1] ?? answer.trim().replace(INTRODUCTION, ''))
    .split(/\r?\n/)
    .map((line) => line.replace(/[\x00-\x1f\x7f-\x9f]/g, ' ').trimEnd())
    .filter((line) => !line.startsWith('```') && !TRAILER.test(line));
  const [first = '', ...rest] = lines.join('\n').trim().replace(LABEL, '').split('\n');
  const subject = first.replace(/^(["'`]|\*\*)((?:(?!\1).)*)\1$/, '$2').replace(/(?<!\.)\.$/, '');
  const isSubject = /\p{L}/u.test(subject) && subject.length <= longest && !NO_SUBJECT.test(subject);
  if (!isSubject || subjects.includes(subject)) return undefined;
  return [subject, rest.join('\n').trim()].filter(Boolean).join('\n\n');
}
