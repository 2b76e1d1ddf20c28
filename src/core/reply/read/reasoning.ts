// Recognises the standard reasoning tags, such as `<think>`.
import { seek, splitReply } from './cursor';

const TAGS = 'think|thinking|thought|reasoning|seed:think';
const OPENING = new RegExp(`^(?:<(?:${TAGS})>|\\[THINK\\]|<\\|channel\\|>analysis)`, 'i');
const CLOSING_TAG = `</(?:${TAGS})>|\\[/THINK\\]|<\\|channel\\|>final<\\|message\\|>`;
// A tag in quotes is being talked about.
const CLOSING = new RegExp(`(?<!["'\`])(?:${CLOSING_TAG})|(?:${CLOSING_TAG})(?!["'\`])`, 'i');
const LONE_CLOSING = new RegExp(`^(?:${CLOSING_TAG})$`, 'i');

export const opensReasoning = (line: string): boolean => OPENING.test(line.trimStart()) || /[.!?] ?<think>$/.test(line);
export const isLoneClosingTag = (line: string): boolean => LONE_CLOSING.test(line.trim());

/** What follows the tag, where this line ends the reasoning. */
export function afterReasoning(line: string): string | undefined {
  const tag = CLOSING.exec(line);
  return tag ? line.slice(tag.index + tag[0].length).trimStart() : undefined;
}

export const endOfReasoning = (lines: readonly string[], from: number): number =>
  seek(lines, from, (line) => CLOSING.test(line));

/** A reply that is only words, without its reasoning. */
export function answerOf(reply: string): string {
  const { lines } = splitReply(reply);
  const end = lines.findLastIndex((line) => afterReasoning(line) !== undefined);
  if (end < 0) return opensReasoning(reply) ? '' : lines.join('\n');
  return [afterReasoning(lines[end] ?? ''), ...lines.slice(end + 1)].join('\n').trim();
}
