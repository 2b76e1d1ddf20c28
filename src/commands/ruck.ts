// git agent ruck: shows the last reply's changes, or reads a reply from elsewhere.
import { isPublishable } from '../core/evaluate/select';
import { filesByPath, pathsOf } from '../core/task/changes';
import { patchOf } from '../core/proposal/patch';
import type { Ruck } from '../core/session/session';
import type { Settings } from '../core/settings';
import type { Can } from '../effects';
import { createGateEvaluator } from '../flows/evaluate/evaluate';
import { GATE_NEEDS, type GateFx } from '../flows/evaluate/gate';
import { evaluateReply } from '../flows/generate/candidate';
import { replyFailure } from '../flows/generate/failures';
import { createRefactorer } from '../flows/generate/operations';
import { viewOfPile } from '../flows/view/gather';
import { storeRuck } from '../flows/session/ruck';
import { defineCommand } from './define';
import { fileList, GATE_SETTINGS, LIST_OPTIONS, SCOPE_SETTINGS } from './shared';

async function ruckFrom(
  fx: GateFx & Can<'search' | 'input' | 'state' | 'replies'>,
  settings: Settings,
  source: string,
  model: string,
): Promise<Ruck> {
  const text = await fx.input.reply(source);
  const reply = { text, model, cutOff: false, file: await fx.replies.keep(text) };
  // Read only now: in a pipeline, tmpl runs while we wait for stdin.
  const { shown, pile } = await fx.state.load();
  const [view, instruction] = [shown?.view ?? (await viewOfPile(fx, pile)), shown?.instruction ?? ''];
  const evaluate = createGateEvaluator(fx, { instruction }, settings);
  const scope = await fx.read.scope();
  const context = { instruction, view, files: view.files, changes: [], refactorer: createRefactorer(fx, { scope }) };
  const outcome = await evaluateReply(fx, settings, evaluate, reply, context);
  if (!isPublishable(outcome)) throw replyFailure({ ...outcome, reply }, 'ruck');
  return storeRuck(fx, scope, instruction, outcome);
}

export const ruck = defineCommand({
  name: 'ruck',
  summary: 'Print the changes of the last reply, or read a reply from elsewhere',
  usage: ['[--diff]', '--from FILE'],
  description: [
    'Lists the files that the last reply changes; --diff prints the patch.',
    'With --from, it reads a reply and applies it to the piled files. If tmpl or a failed send has shown them since the pile or the ruck last changed, it uses them as they were shown. If the reply is refused, the ruck is left empty. --model names the model for the commit.',
  ],
  arity: [0, 0],
  options: {
    diff: { describe: 'Print a patch that git apply takes' },
    from: { value: 'FILE', describe: 'Make the ruck from this reply; - is stdin' },
    ...LIST_OPTIONS,
  },
  settings: ['model', ...GATE_SETTINGS, ...SCOPE_SETTINGS],
  needs: [...GATE_NEEDS, 'search', 'input', 'state', 'replies'],
  json: '[{index, path, status}], where status is added, modified or deleted; with --diff, {patch}',
  examples: [
    ['git agent ruck --diff', 'Read the change before you commit it.'],
    ['git agent ruck --from reply.txt', 'Use a reply that you saved from a chat.'],
  ],
  replacesRuck: ({ from }) => from !== undefined,
  run: async (fx, { flags, settings, origins }) => {
    const model = origins.model === '--model' ? settings.model : undefined;
    const current =
      flags.from === undefined
        ? (await fx.state.load()).ruck
        : await ruckFrom(fx, settings, flags.from, model ?? 'unknown');
    if (flags.diff) {
      const patch = current ? patchOf(current.view, current.changes) : '';
      return { text: patch, json: { patch } };
    }
    const changes = current?.changes ?? [];
    const shown = filesByPath(current?.view.files ?? []);
    return {
      text: fileList(pathsOf(changes), flags),
      json: changes.map(({ path, after }, index) => ({
        index,
        path,
        status: !after ? 'deleted' : shown.has(path) ? 'modified' : 'added',
      })),
    };
  },
});
