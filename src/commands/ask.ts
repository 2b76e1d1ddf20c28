// git agent ask: a plain question for the model.
import { AgentError } from '../core/errors';
import { withHistory } from '../core/model/window';
import { BRIEF_QUESTION_OFFER } from '../core/generate/needs';
import { buildQuestion } from '../core/generate/prompt';
import { usageReport } from '../core/model/usage';
import { converse, Meter } from '../flows/generate/converse';
import { createLookUp, topicOf } from '../flows/locate/look-up';
import { findForQuestion, inquire } from '../flows/locate/question';
import { measureRoom } from '../flows/locate/room';
import { viewOfPile } from '../flows/view/gather';
import { readUserInput, withLogsTrimmed } from '../flows/task/input';
import { defineCommand } from './define';
import { ATTACH, SERVER_SETTINGS, USAGE_JSON } from './shared';

export const ask = defineCommand({
  name: 'ask',
  summary: 'Ask the model a plain question',
  usage: ['[--pile] [--find] TEXT'],
  description: [
    'Streams the answer to stdout, and leaves the ruck alone. It sends no file unless you say so. A TEXT of - is read from stdin.',
    'With --find it sends the code that the question is about, says so on stderr, and lets the model ask to see more, agent.lookups times. Only the flag does that, and not agent.find.',
  ],
  arity: [1, 1],
  options: { pile: { describe: 'Include the piled files' }, attach: ATTACH },
  settings: ['askModel', 'find', 'lookups', ...SERVER_SETTINGS],
  needs: ['read', 'search', 'syntax', 'input', 'state', 'template', 'post'],
  anywhere: true,
  json: `{reply, model, ${USAGE_JSON}}`,
  examples: [
    ['git agent ask --pile "Where could this overflow?"', 'Ask about the piled files.'],
    ['git agent ask --find "When is a request retried?"', 'Ask about the code, wherever it is.'],
  ],
  run: async (fx, { args: [text], flags, settings, origins, json, memory }) => {
    // agent.find is a default for run. A question sends code only where the user says so.
    const finds = settings.find && origins.find === '--find';
    const typed = await readUserInput(fx, text, flags.attach, finds);
    const { instruction, attachments } = finds ? withLogsTrimmed(fx, typed) : typed;
    // A flag outranks a setting, so --model wins over an agent.askModel that is no flag.
    const model =
      origins.model === '--model' && origins.askModel !== '--ask-model' ? settings.model : settings.askModel;
    const piled = flags.pile ? (await viewOfPile(fx, (await fx.state.load()).pile)).files : [];
    // A follow-up such as "and why?" names nothing itself.
    const topic = [topicOf(typed), ...memory.turns.slice(-1).map(({ user }) => user)].join('\n');
    const search = finds ? { topic, room: await measureRoom(fx, model), briefOffer: BRIEF_QUESTION_OFFER } : undefined;
    const files = search ? await findForQuestion(fx, search, piled) : piled;

    const system = await fx.template.builtIn('ask');
    const question = buildQuestion(system, files, attachments, instruction);
    const prompt =
      memory.turns.length > 0 ? withHistory(question, memory.turns, await fx.post.window(model)) : question;
    memory.turns = [...(prompt.history ?? [])];
    const [meter, show] = [new Meter(), json ? undefined : fx.ui.stream];
    const lookUp = search && createLookUp(fx, { scope: await fx.read.scope(), settings }, search);
    const answer = lookUp
      ? await inquire(fx, prompt, { lookUp, files, meter, model, show })
      : await converse(fx, prompt, { model, show });
    if (answer.cutOff)
      throw new AgentError('reply', 'the answer was cut off at the token limit', ['raise --max-tokens']);
    // The next question finds its own code, so what was found is not kept.
    memory.turns.push({ user: buildQuestion(system, piled, attachments, instruction).user, reply: answer.text });
    const usage = lookUp ? meter.report().usage : usageReport(answer.usage);
    return { text: '', json: { reply: answer.text, model: answer.model, usage } };
  },
});
