// git agent ask: a plain question for the model.
import { AgentError } from '../core/errors';
import { withHistory } from '../core/model/window';
import { buildQuestion } from '../core/generate/prompt';
import { usageReport } from '../core/model/usage';
import { converse } from '../flows/generate/converse';
import { viewOfPile } from '../flows/view/gather';
import { readUserInput } from '../flows/task/input';
import { defineCommand } from './define';
import { ATTACH, SERVER_SETTINGS, USAGE_JSON } from './shared';

export const ask = defineCommand({
  name: 'ask',
  summary: 'Ask the model a plain question',
  usage: ['[--pile] TEXT'],
  description: [
    'Streams the answer to stdout, and leaves the ruck alone. It sends no file unless you say so. A TEXT of - is read from stdin.',
  ],
  arity: [1, 1],
  options: { pile: { describe: 'Include the piled files' }, attach: ATTACH },
  settings: ['askModel', ...SERVER_SETTINGS],
  needs: ['read', 'input', 'state', 'template', 'post'],
  anywhere: true,
  json: `{reply, model, ${USAGE_JSON}}`,
  examples: [['git agent ask --pile "Where could this overflow?"', 'Ask about the piled files.']],
  run: async (fx, { args: [text], flags, settings, origins, json, memory }) => {
    const { instruction, attachments } = await readUserInput(fx, text, flags.attach);
    const files = flags.pile ? (await viewOfPile(fx, (await fx.state.load()).pile)).files : [];
    const question = buildQuestion(await fx.template.builtIn('ask'), files, attachments, instruction);
    const prompt = memory.turns.length > 0 ? withHistory(question, memory.turns, await fx.post.window()) : question;
    memory.turns = [...(prompt.history ?? [])];
    // A flag outranks a setting, so --model wins over an agent.askModel that is no flag.
    const model =
      origins.model === '--model' && origins.askModel !== '--ask-model' ? settings.model : settings.askModel;
    const answer = await converse(fx, prompt, { model, show: json ? undefined : fx.ui.stream });
    if (answer.cutOff)
      throw new AgentError('reply', 'the answer was cut off at the token limit', ['raise --max-tokens']);
    memory.turns.push({ user: prompt.user, reply: answer.text });
    return { text: '', json: { reply: answer.text, model: answer.model, usage: usageReport(answer.usage) } };
  },
});
