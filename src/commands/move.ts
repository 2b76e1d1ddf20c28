// git agent move: definitions or a file, with no model.
import { AgentError } from '../core/errors';
import { joinPath } from '../core/names/modules/paths';
import { baseName } from '../core/text/paths';
import { partTyped } from '../flows/view/parts';
import { locate } from '../flows/view/choose';
import { parseSymbol } from '../flows/refactor/symbols';
import { defineCommand } from './define';
import { POLICY_HELP, REFACTORING, runRefactoring } from './refactoring';

export const move = defineCommand({
  ...REFACTORING,
  name: 'move',
  summary: 'Move definitions or a file, and mend the imports',
  usage: ['PATH::NAME... DEST[::CLASS]', 'PATH DEST'],
  description: [
    'The first form moves top-level definitions of Python, JavaScript or TypeScript into DEST, old or new, with the imports that they need, and mends their importers. PATH::* is all that a file defines. A file that is left with nothing but imports is deleted.',
    'In Python, PATH::Class.method makes a function of a method, and DEST::CLASS makes functions into static methods of that class, old or new. DEST may then be the same file.',
    'The second form moves a file, and mends its importers and its own relative imports. A DEST that is a folder, or ends with a slash, keeps the name of the file.',
    'A name that DEST already has is exit 2. An import cycle that would break is avoided by importing inside the Python functions that need the name, or else is exit 4.',
    POLICY_HELP,
  ],
  arity: [2, Infinity],
  examples: [
    ['git agent move src/rate.py::fee src/rate.py::VAT src/tolls.py', 'Move two definitions.'],
    ['git agent move src/util.ts src/text/strings.ts', 'Move a file.'],
  ],
  run: (fx, call) => {
    const { read } = fx;
    const [typed, last = ''] = [call.args.slice(0, -1), call.args.at(-1)];
    const [first = ''] = typed;
    const target = locate(read, last);
    if (typed.length === 1 && !partTyped(read, first) && (!first.includes('::') || read.kindOf(locate(read, first)))) {
      const path = locate(read, first);
      const destination =
        last.endsWith('/') || read.kindOf(target) === 'folder' ? joinPath(target, baseName(path)) : target;
      return runRefactoring(fx, call, [{ kind: 'moveFile', path, destination }], `Move ${path} to ${destination}`);
    }
    const byPath = new Map<string, string[]>();
    for (const word of typed) {
      const { path, name } = word.includes('::') ? parseSymbol(read, word) : { path: undefined, name: word };
      if (path === undefined)
        throw new AgentError('usage', `'${word}' is not PATH::NAME`, ['files are moved one at a time']);
      byPath.set(path, [...(byPath.get(path) ?? []), name]);
    }
    const [, file = last, owner] = (!read.kindOf(target) && /^(.+)::([^/]+)$/.exec(last)) || [];
    const destination = locate(read, file);
    const moves = [...byPath].map(([path, names]) => ({
      kind: 'moveSymbols' as const,
      path,
      names,
      destination,
      owner,
    }));
    const what = moves.flatMap(({ path, names }) => (names.includes('*') ? `everything in ${path}` : names));
    return runRefactoring(fx, call, moves, `Move ${what.join(', ')} to ${owner ?? destination}`);
  },
});
