// git agent list: fills the pile from the writable folders.
import { AgentError } from '../core/errors';
import { byPath, filterMatcher } from '../core/text/paths';
import { withPile } from '../core/session/session';
import { pileEntry } from '../flows/session/pile';
import { sendable } from '../flows/view/sendable';
import { defineCommand } from './define';
import { LIST_OPTIONS, PILE_JSON, pileOutcome, SCOPE_SETTINGS } from './shared';

export const list = defineCommand({
  name: 'list',
  summary: 'Replace the pile with the matching files',
  usage: ['[--grep PATTERN] [FILTER...]'],
  description: [
    'A filter is a substring of the path, in any case unless it holds a capital, or a glob if it holds * or ?. A glob with no slash matches base names. A file need match only one filter; with none, all files match.',
    'It sees tracked and untracked text files that are not ignored, lie inside agent.dir and fit agent.mask. It reports the files that it skips. If nothing matches, the pile is left empty and the exit code is 1.',
  ],
  arity: [0, Infinity],
  options: {
    grep: { value: 'PATTERN', describe: 'Keep the files whose content matches this extended regular expression' },
    ...LIST_OPTIONS,
  },
  settings: SCOPE_SETTINGS,
  needs: ['read', 'state'],
  json: PILE_JSON,
  examples: [
    ['git agent list parser', 'Pile every file with "parser" in its path.'],
    ["git agent list '*.ts' --grep TODO", 'Pile the TypeScript files that hold a TODO.'],
  ],
  run: async (fx, { args, flags }) => {
    const { read, state } = fx;
    const scope = await read.scope();
    const holding = flags.grep === undefined ? undefined : await read.filesHolding(flags.grep);
    const filters = args.map((filter) => filterMatcher(filter, read.locate(filter)));
    const named = new Set(args.map(read.locate));
    const matched = await read.filesIn(
      scope.dirs,
      (path) =>
        (filters.length === 0 || filters.some((matches) => matches(path))) &&
        scope.fitsMask(path) &&
        (holding?.has(path) ?? true),
    );
    const pile = sendable(fx, await read.screen(matched.sort(byPath)), new Set()).map((file) =>
      pileEntry(scope, file, { isNamed: named.has(file.path) }),
    );
    await state.update((session) => withPile(session, pile));
    if (pile.length > 0) return pileOutcome(pile, flags);
    const where = [`in ${scope.dirs.join(', ')}`, ...scope.masks.map((mask) => `--mask ${mask}`)].join(' ');
    throw new AgentError(
      'nothing',
      args.length > 0 || holding ? `no file matches ${where}` : `there is no text file to pile ${where}`,
      scope.dirs.includes('.') ? [] : ['to look everywhere, add --dir .'],
    );
  },
});
