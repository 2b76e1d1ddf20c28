// git agent send: asks the model about the pile, and fills the ruck.
import { isPublishable, select } from '../core/evaluate/select';
import { pathsOf } from '../core/task/changes';
import { attempt } from '../flows/generate/attempt';
import { loadPromptConfig } from '../flows/task/prompt-config';
import { requestFor } from '../flows/task/request';
import { createGateEvaluator } from '../flows/evaluate/evaluate';
import { GATE_NEEDS } from '../flows/evaluate/gate';
import { keepingAsk, Meter } from '../flows/generate/converse';
import { replyFailure } from '../flows/generate/failures';
import { createRefactorer } from '../flows/generate/operations';
import { viewToSend } from '../flows/view/gather';
import { viewOnto } from '../flows/view/onto';
import { readUserInput } from '../flows/task/input';
import { storeRuck } from '../flows/session/ruck';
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
  needs: [...GATE_NEEDS, 'search', 'input', 'state', 'template', 'post', 'replies'],
  json: `{reply, model, files, report, requests, ${USAGE_JSON}}`,
  examples: [
    ['git agent send "Add doc comments"', 'Ask for a change to the piled files.'],
    ['make 2>&1 | git agent send --attach - "Fix the build"', "Give the model the compiler's output."],
  ],
  replacesRuck: () => true,
  run: async (fx, { args: [text], flags, settings, json }) => {
    const words = await readUserInput(fx, text, flags.attach);
    const piled = await viewToSend(fx, (await fx.state.load()).pile, flags['allow-empty'] || flags.onto !== undefined);
    const view = flags.onto === undefined ? piled : await viewOnto(fx, flags.onto, piled);
    // A missing identity should show now, and not after a long wait for the model.
    const [promptConfig] = await Promise.all([loadPromptConfig(fx, settings), fx.read.committer()]);
    const meter = new Meter();
    const task = { ...words, scope: promptConfig.scope };
    const request = { ...(await requestFor(promptConfig, task, view)), refactorer: createRefactorer(fx, task) };
    const rounds = await attempt(fx, request, {
      ask: keepingAsk(fx, meter, { echo: !flags.quiet && !json }),
      evaluate: createGateEvaluator(fx, task, settings),
      retryIfUnchanged: 'echo',
      onRepair: fx.ui.note,
    });
    const [{ instruction }, best] = [task, select(rounds)];
    if (!isPublishable(best)) {
      if (best.kind !== 'unchanged') await fx.state.update((session) => ({ ...session, shown: { instruction, view } }));
      throw replyFailure(best, 'send');
    }
    const { model, changes, report } = await storeRuck(fx, task.scope, instruction, best);
    return { text: '', json: { reply: best.reply.text, model, files: pathsOf(changes), report, ...meter.report() } };
  },
});
