// The list of commands.
import { ask } from '../commands/ask';
import { atom } from '../commands/atom';
import { check } from '../commands/check';
import { completionOver } from '../commands/completion';
import type { Command, CommandInfo } from '../commands/define';
import { diff } from '../commands/diff';
import { doctor } from '../commands/doctor';
import { each } from '../commands/each';
import { find } from '../commands/find';
import { fix } from '../commands/fix';
import { helpOver } from '../commands/help';
import { list } from '../commands/list';
import { meld } from '../commands/meld';
import { message } from '../commands/message';
import { move } from '../commands/move';
import { path } from '../commands/path';
import { pile } from '../commands/pile';
import { prune } from '../commands/prune';
import { redo } from '../commands/redo';
import { refs } from '../commands/refs';
import { rename } from '../commands/rename';
import { repl } from '../commands/repl';
import { repo } from '../commands/repo';
import { resolve } from '../commands/resolve';
import { review } from '../commands/review';
import { root } from '../commands/root';
import { ruck } from '../commands/ruck';
import { run } from '../commands/run';
import { send } from '../commands/send';
import { setup } from '../commands/setup';
import { status } from '../commands/status';
import { take } from '../commands/take';
import { tmpl } from '../commands/tmpl';
import { wipe } from '../commands/wipe';

const all = (): readonly CommandInfo[] => COMMANDS;

const GROUPS: Record<string, Command[]> = {
  'Start with these': [setup, run, fix, diff, take],
  'Make proposals in other ways': [each, redo, repl],
  'Change code with no model': [refs, rename, move],
  "Do git's chores": [resolve, message],
  'Review and manage proposals': [status, repo, review, check, meld, prune],
  'Do the steps of run one by one, in a script': [find, list, pile, path, root, tmpl, send, ruck, atom, wipe],
  'Get answers': [ask, doctor, completionOver(all), helpOver(all)],
};

/** In the order of the help. `npm run generate` makes bin/ and man/ from this. */
export const COMMANDS: readonly Command[] = Object.entries(GROUPS).flatMap(([group, commands]) =>
  commands.map((command) => ({ ...command, group })),
);
