// Reads the instruction and its attachments.
import { essenceOf } from '../../core/check/output';
import { AgentError } from '../../core/errors';
import type { UserInput } from '../../core/task/task';
import type { Can } from '../../effects';

/** The text and attachments that the user gave, of which one may be stdin. With `mayBeLog`, stdin is read as a log. */
export async function readUserInput(
  { input }: Can<'input'>,
  text: string | undefined,
  attach: readonly string[],
  mayBeLog = false,
): Promise<UserInput> {
  if ([text, ...attach].filter((source) => source === '-').length > 1) {
    throw new AgentError('usage', "standard input can be read only once, so only one argument may be '-'");
  }
  const instruction = (text === '-' ? await (mayBeLog ? input.log('-') : input.text('-')) : text)?.trim();
  if (instruction === '') throw new AgentError('usage', 'the instruction is empty');
  return {
    instruction: instruction ?? '',
    attachments: await Promise.all(attach.map((source) => input.attachment(source))),
  };
}

export const LONGEST_LOG = 12_000;

/** While finding, a text may be a whole log. The search reads all of it, and the model its start and what went wrong. */
export function withLogsTrimmed({ ui }: Can<never>, { instruction, attachments }: UserInput): UserInput {
  const trimmed = (name: string, text: string): string => {
    if (text.length <= LONGEST_LOG) return text;
    ui.note(`${name} is long, so the model gets only its start, its errors and its end`);
    return `${text.slice(0, 500)}\n[…]\n${essenceOf(text)}`;
  };
  return {
    instruction: trimmed('the text', instruction),
    attachments: attachments.map(({ path, text }) => ({ path, text: trimmed(path, text) })),
  };
}
