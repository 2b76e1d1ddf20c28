// Asks a model for comments on a change, and keeps those that are on one of its lines.
import { namedTag, tagged } from '../generate/tags';
import type { Prompt } from '../model/exchange';
import { hunksOf } from '../proposal/patch';
import { shorten } from '../text/wording';
import type { FileDiff } from './gate';
import type { Annotation } from './report';

const CONTEXT_LINES = 5;
const MOST_COMMENTS = 5;
const LONGEST_COMMENT = 300;
const REPLY_TOKENS = 600;

/** A stretch of one file's change, small enough for one request. */
export interface ReviewChunk {
  path: string;
  text: string;
  /** The lines that may get a comment: the added ones, and each one that follows a removal. */
  lines: number[];
}

/** Every line that the new file holds has its number before it. A chunk ends after `chars` characters. */
export function chunksOf({ path, before = '', after }: FileDiff, chars: number): ReviewChunk[] {
  const chunks: ReviewChunk[] = [];
  for (const hunk of after === undefined ? [] : hunksOf(before, after, CONTEXT_LINES)) {
    let [number, followsRemoval] = [hunk.newStart, false];
    for (const [at, line] of hunk.lines.filter((text) => !text.startsWith('\\')).entries()) {
      let chunk = chunks.at(-1);
      if (!chunk || chunk.text.length + line.length > chars) chunks.push((chunk = { path, text: '', lines: [] }));
      const isRemoved = line.startsWith('-');
      const gap = at === 0 && chunk.text !== '' ? '...\n' : '';
      chunk.text += `${gap}${isRemoved ? '' : number} ${shorten(line.replace(/\r$/, ''), chars)}\n`;
      if (!isRemoved && (followsRemoval || line.startsWith('+'))) chunk.lines.push(number);
      [number, followsRemoval] = [number + Number(!isRemoved), isRemoved];
    }
  }
  return chunks.filter(({ lines }) => lines.length > 0);
}

const grammarFor = ({ lines }: ReviewChunk): string =>
  [
    `root ::= "NO COMMENTS" | comment ("\\n" comment){0,${MOST_COMMENTS - 1}}`,
    `comment ::= "LINE " (${lines.map((line) => `"${line}"`).join(' | ')}) ": " [^\\n]{10,${LONGEST_COMMENT}}`,
    '',
  ].join('\n');

export const buildReviewPrompt = (system: string, purpose: string, chunk: ReviewChunk, constrain: boolean): Prompt => ({
  system: system.trim(),
  user: [...(purpose ? [tagged('purpose', shorten(purpose, 1000))] : []), namedTag('change', chunk)].join('\n\n'),
  grammar: constrain ? grammarFor(chunk) : undefined,
  replyTokens: REPLY_TOKENS,
  parts: [],
});

/** `stray` counts the comments on lines that the change does not hold. */
export function commentsIn(answer: string, { path, lines }: ReviewChunk): { comments: Annotation[]; stray: number } {
  const all = Array.from(
    answer.matchAll(/^\W*(?:line |\S+:)?(\d+)\W*?:[*\s]*(\S.*)$/gim),
    ([, line, text = '']): Annotation => ({
      gate: 'model',
      path,
      line: Number(line),
      message: `the model says: ${shorten(text.trim(), LONGEST_COMMENT)}`,
    }),
  );
  const comments = all.filter(({ line }) => lines.includes(line));
  return { comments, stray: all.length - comments.length };
}
