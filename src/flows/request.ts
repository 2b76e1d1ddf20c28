import { AgentError } from '../core/errors';
import type { Scope } from '../core/policy/scope';
import { buildPrompt, type Named, type Templates } from '../core/prompt/build';
import { chooseFormat, type Format } from '../core/prompt/format';
import type { Prompt } from '../core/exchange';
import type { ShownFile, View } from '../core/session';
import type { Settings } from '../core/settings';
import type { Can } from '../effects';

/** All that the model is given for one change. */
export interface Request {
  instruction: string;
  view: View;
  attachments: readonly Named[];
  templates: Templates;
  scope: Scope;
  settings: Settings;
}

export interface Round {
  files: readonly ShownFile[];
  format: Format;
  feedback?: string;
}

export const firstRound = ({ settings, view }: Request): Round => ({
  files: view.files,
  format: chooseFormat(settings.format, view.files),
});

export const promptFor = ({ view, settings, ...request }: Request, round: Round): Prompt =>
  buildPrompt({ ...request, ...round, constrain: settings.constrain, earlier: view.onto?.instructions ?? [] });

/** The text and attachments that the user gave, of which one may be stdin. */
export async function readWords(
  { input }: Can<'input'>,
  text: string | undefined,
  attach: readonly string[],
): Promise<Pick<Request, 'instruction' | 'attachments'>> {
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
