// git agent pile: shows and edits the files to send.
import { AgentError } from '../core/errors';
import { withPile } from '../core/session/session';
import { pileAsItStands } from '../flows/session/pile';
import { addition, removal, type PileChange } from '../flows/session/piling';
import { defineCommand, type CommandResult } from './define';
import { LIST_OPTIONS, PART_HELP, PILE_JSON, pileOutcome, SCOPE_SETTINGS } from './shared';

export const pile = defineCommand({
  name: 'pile',
  summary: 'Print or change the files that will be sent',
  usage: ['', 'add [--read-only] [--force] PATH...', 'drop INDEX|PATH...', 'clear'],
  description: [
    'Every form prints the pile as it then is. PATH is a file, a folder or a git pathspec. With - it reads paths from stdin, by line or NUL, each from where you stand or from the root.',
    `${PART_HELP} A piled part follows its text as the file changes.`,
    'A file that the policy would not let the model write joins as read-only. Ignored files, likely secrets and files with a git filter need --force, and are then read-only. Binary files and symlinks are never sent. Such a file is refused if you name it, and else skipped with a warning.',
  ],
  arity: [0, Infinity],
  options: {
    'read-only': { describe: 'The model may read these files but not change them' },
    force: { describe: 'Also add ignored files, likely secrets and filtered files' },
    ...LIST_OPTIONS,
  },
  settings: SCOPE_SETTINGS,
  needs: ['read', 'syntax', 'input', 'state'],
  json: PILE_JSON,
  examples: [
    ['git agent pile add --read-only README.md', 'Give the model a file as context.'],
    ['git diff --name-only | git agent pile add -', 'Add the files that you have changed.'],
    ['git agent pile add src/parse.js::tokenize', 'Add one function of a large file.'],
    ['git agent pile drop 0', 'Take the first file out.'],
  ],
  run: async (fx, { args: [action, ...typed], flags }) => {
    const change = (step: PileChange): Promise<CommandResult> =>
      fx.state.locked(async (session, write) => {
        const next = withPile(session, await step(await pileAsItStands(fx, session.pile)));
        if (next !== session) await write(next);
        return pileOutcome(next.pile, flags);
      });
    if (action === undefined) return pileOutcome(await pileAsItStands(fx, (await fx.state.load()).pile), flags);
    if (action === 'clear' && typed.length === 0) return change(() => []);
    if (action === 'add' && typed.length > 0) return change(await addition(fx, typed, flags['read-only'], flags.force));
    if (action === 'drop' && typed.length > 0) return change(removal(fx, typed));
    throw new AgentError('usage', 'pile takes add PATH..., drop INDEX|PATH... or clear', ['see git agent pile -h']);
  },
});
