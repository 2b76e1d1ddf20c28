import { accumulate, filesByPath, pathsOf, textsOf } from '../core/changes';
import { applyReply } from '../core/edits';
import { patchOf } from '../core/patch';
import type { Ruck } from '../core/session';
import type { Can } from '../effects';
import { replyFailure } from '../flows/failures';
import { storeRuck } from '../flows/ruck';
import { viewOfPile } from '../flows/view';
import { defineCommand } from './define';
import { fileList, LIST_OPTIONS } from './shared';

async function ruckFrom(fx: Can<'read' | 'input' | 'state' | 'replies'>, source: string, model: string): Promise<Ruck> {
  const text = await fx.input.reply(source);
  const answer = { text, model, cutOff: false, file: await fx.replies.keep(text) };
  // Read only now: in a pipeline, tmpl runs while we wait for stdin.
  const { shown, pile } = await fx.state.load();
  const view = shown?.view ?? (await viewOfPile(fx, pile));
  const result = applyReply(text, textsOf(view.files));
  if (result.kind !== 'changes') throw replyFailure({ answer, ...result }, 'mendable');
  const changes = accumulate(view.files, [], result.changes);
  if (changes.length === 0) throw replyFailure({ answer, kind: 'unchanged' });
  return storeRuck(fx, await fx.read.scope(), { instruction: shown?.instruction ?? '', model, view, changes });
}

export const ruck = defineCommand({
  name: 'ruck',
  summary: 'Print the changes of the last reply, or read a reply from elsewhere',
  usage: ['[--diff]', '--from FILE'],
  description: [
    'With --from, the reply applies to the files that tmpl showed, or a send whose reply was unusable, if that was since the pile last changed and the last ruck was made. Otherwise it applies to the piled files as they are. If it fails, the ruck is left empty. --model then names the model for the commit.',
  ],
  arity: [0, 0],
  options: {
    diff: { describe: 'Print a patch that git apply takes' },
    from: { value: 'FILE', describe: 'Make the ruck from this reply; - is stdin' },
    ...LIST_OPTIONS,
  },
  needs: ['read', 'input', 'state', 'replies'],
  json: '[{index, path, status}], where status is added, modified or deleted; with --diff, {patch}',
  examples: [
    ['git agent ruck --diff', 'Read the change before you commit it.'],
    ['git agent ruck --from reply.txt', 'Use a reply that you saved from a chat.'],
  ],
  replacesRuck: ({ from }) => from !== undefined,
  run: async (fx, { flags, settings, origins }) => {
    const model = origins.model === '--model' ? settings.model : undefined;
    const current =
      flags.from === undefined ? (await fx.state.load()).ruck : await ruckFrom(fx, flags.from, model ?? 'unknown');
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
