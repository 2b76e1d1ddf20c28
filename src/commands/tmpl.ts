// git agent tmpl: prints the prompt.
import { estimateTokens } from '../core/model/exchange';
import { chatRequest } from '../core/model/request';
import { loadPromptConfig } from '../flows/task/prompt-config';
import { requestFor } from '../flows/task/request';
import { Dialogue } from '../flows/generate/dialogue';
import { viewToSend } from '../flows/view/gather';
import { viewOnto } from '../flows/view/onto';
import { readUserInput } from '../flows/task/input';
import { defineCommand } from './define';
import { ALLOW_EMPTY, ATTACH, ONTO, SCOPE_SETTINGS } from './shared';

export const tmpl = defineCommand({
  name: 'tmpl',
  summary: 'Print the prompt that send would post',
  usage: ['[TEXT]'],
  description: [
    'Prints the system message, an empty line and the user message; their size goes to stderr. It contacts no server.',
    'It records the files as it showed them, so that ruck --from applies a reply to those, whatever you edit meanwhile.',
  ],
  arity: [0, 1],
  options: { attach: ATTACH, onto: ONTO, 'allow-empty': ALLOW_EMPTY },
  settings: ['format', 'rules', 'context', ...SCOPE_SETTINGS],
  needs: ['read', 'input', 'state', 'template', 'syntax'],
  json: 'The request body, {messages, stream, max_tokens, ...}. From what it learns of the server, send may add a model, a grammar and a lower cap.',
  examples: [['git agent tmpl "Add types" | llm | git agent ruck --from -', 'Let another program ask the model.']],
  run: async (fx, { args: [text], flags, settings }) => {
    const words = await readUserInput(fx, text, flags.attach);
    const allowEmpty = flags['allow-empty'] || text === undefined || flags.onto !== undefined;
    const piled = await viewToSend(fx, (await fx.state.load()).pile, allowEmpty);
    const view = flags.onto === undefined ? piled : await viewOnto(fx, flags.onto, piled);
    const config = await loadPromptConfig(fx, settings);
    const dialogue = new Dialogue(await requestFor(config, { ...words, scope: config.scope }, view));
    await dialogue.readImports(fx.syntax);
    const prompt = dialogue.prompt();
    await fx.state.update((session) => ({ ...session, shown: { instruction: words.instruction, view } }));
    const printed = `${prompt.system}\n\n${prompt.user}\n`;
    fx.ui.note(`${new TextEncoder().encode(printed).length} bytes, about ${estimateTokens(printed)} tokens`);
    return { text: printed, json: chatRequest(prompt, settings) };
  },
});
