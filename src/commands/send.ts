import { pathsOf } from '../core/changes';
import { attempt } from '../flows/attempt';
import { briefingFor, requestFor } from '../flows/briefing';
import { keepingAsk, Meter } from '../flows/converse';
import { replyFailure } from '../flows/failures';
import { viewToSend } from '../flows/gather';
import { viewOnto } from '../flows/onto';
import { readWords } from '../flows/request';
import { storeRuck } from '../flows/ruck';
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
  needs: ['read', 'syntax', 'input', 'state', 'template', 'post', 'replies'],
  json: `{reply, model, files, requests, ${USAGE_JSON}}`,
  examples: [
    ['git agent send "Add doc comments"', 'Ask for a change to the piled files.'],
    ['make 2>&1 | git agent send --attach - "Fix the build"', "Give the model the compiler's output."],
  ],
  replacesRuck: () => true,
  run: async (fx, { args: [text], flags, settings, json }) => {
    const words = await readWords(fx, text, flags.attach);
    const piled = await viewToSend(fx, (await fx.state.load()).pile, flags['allow-empty'] || flags.onto !== undefined);
    const view = flags.onto === undefined ? piled : await viewOnto(fx, flags.onto, piled);
    // A missing identity should show now, and not after a long wait for the model.
    const [briefing] = await Promise.all([briefingFor(fx, settings), fx.read.committer()]);
    const meter = new Meter();
    const result = await attempt(await requestFor(briefing, words, view), {
      ask: keepingAsk(fx, meter, { echo: !flags.quiet && !json }),
      gates: { ...fx, settings },
      window: fx.post.window,
      insistAfter: 'echo',
      onRepair: fx.ui.note,
    });
    const { instruction } = words;
    if (result.kind === 'unusable') await fx.state.update((session) => ({ ...session, shown: { instruction, view } }));
    if (result.kind !== 'changed') throw replyFailure(result, result.reply, 'send');
    const { changes, reply } = result;
    await storeRuck(fx, briefing.scope, { instruction, model: reply.model, view, changes });
    return { text: '', json: { reply: reply.text, model: reply.model, files: pathsOf(changes), ...meter.report() } };
  },
});
