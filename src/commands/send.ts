import { pathsOf } from '../core/changes';
import { keepingAsk, Meter } from '../flows/converse';
import { replyFailure } from '../flows/failures';
import { propose } from '../flows/propose';
import { readWords } from '../flows/request';
import { storeRuck } from '../flows/ruck';
import { viewToSend } from '../flows/view';
import { defineCommand } from './define';
import { ALLOW_EMPTY, ATTACH, MODEL_SETTINGS, ONTO, USAGE_JSON } from './shared';

export const send = defineCommand({
  name: 'send',
  summary: 'Send the pile and an instruction, and store the changes as the ruck',
  usage: ['TEXT'],
  description: [
    'Streams the reply to stdout. If the reply is unusable, it tells the model why and asks again, up to agent.retries times; those rounds go to stderr. A TEXT of - is read from stdin.',
    'A send that fails leaves the ruck empty, so that atom cannot commit an older reply. The raw reply is saved, and the error says where.',
  ],
  arity: [1, 1],
  options: { attach: ATTACH, onto: ONTO, quiet: { describe: 'Print no reply' }, 'allow-empty': ALLOW_EMPTY },
  settings: MODEL_SETTINGS,
  needs: ['read', 'input', 'state', 'template', 'post', 'replies'],
  json: `{reply, model, files, requests, ${USAGE_JSON}}`,
  examples: [
    ['git agent send "Add doc comments"', 'Ask for a change to the piled files.'],
    ['make 2>&1 | git agent send --attach - "Fix the build"', "Give the model the compiler's output."],
  ],
  replacesRuck: () => true,
  run: async (fx, { args: [text], flags, settings, json }) => {
    const words = await readWords(fx, text, flags.attach);
    const view = await viewToSend(fx, (await fx.state.load()).pile, {
      onto: flags.onto,
      allowEmpty: flags['allow-empty'],
    });
    // A missing identity should show now, and not after a long wait for the model.
    const [scope, templates] = await Promise.all([fx.read.scope(), fx.template.load(), fx.read.committer()]);
    const meter = new Meter();
    const ask = keepingAsk(fx, meter, { echo: !flags.quiet && !json });
    const proposed = await propose({ ...words, view, scope, templates, settings }, { ask, onRepair: fx.ui.note });
    if (proposed.kind === 'unusable')
      await fx.state.update((session) => ({ ...session, shown: { instruction: words.instruction, view } }));
    if (proposed.kind !== 'changes') throw replyFailure(proposed, 'mendable');
    const { changes, answer } = proposed;
    await storeRuck(fx, scope, { instruction: words.instruction, model: answer.model, view, changes });
    return { text: '', json: { reply: answer.text, model: answer.model, files: pathsOf(changes), ...meter.report() } };
  },
});
