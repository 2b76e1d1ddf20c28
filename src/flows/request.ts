import { essenceOf } from '../core/check-output';
import { AgentError } from '../core/errors';
import type { Scope } from '../core/policy/scope';
import type { Templates } from '../core/prompt/build';
import type { Named } from '../core/prompt/tags';
import type { View } from '../core/session';
import type { Settings } from '../core/settings';
import type { Can } from '../effects';

export interface Words {
  instruction: string;
  attachments: readonly Named[];
}

/** All that the model is given for one change. */
export interface Request extends Words {
  view: View;
  /** The instruction does not say what is wrong, so the model must. */
  diagnoses?: boolean;
  templates: Templates;
  rules: readonly Named[];
  scope: Scope;
  settings: Settings;
}

/** The text and attachments that the user gave, of which one may be stdin. */
export async function readWords(
  { input }: Can<'input'>,
  text: string | undefined,
  attach: readonly string[],
): Promise<Words> {
  if ([text, ...attach].filter((source) => source === '-').length > 1) {
    throw new AgentError('usage', "standard input can be read only once, so only one argument may be '-'");
  }
  const instruction = (text === '-' ? await input.text('-') : text)?.trim();
  if (instruction === '') throw new AgentError('usage', 'the instruction is empty');
  return {
    instruction: instruction ?? '',
    attachments: await Promise.all(attach.map((source) => input.attachment(source))),
  };
}

export const LONGEST_LOG = 12_000;

/** While finding, a text may be a whole log. The search reads all of it, and the model its start and what went wrong. */
export function withLogsTrimmed({ ui }: Can<never>, { instruction, attachments }: Words): Words {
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
