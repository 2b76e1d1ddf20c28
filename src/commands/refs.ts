// git agent refs: where a name is defined and used.
import { AgentError } from '../core/errors';
import { harmless, showPath } from '../core/text/quoting';
import { asLines, somePaths } from '../core/text/wording';
import { REFACTOR_NEEDS } from '../flows/refactor/draft';
import { listReferences } from '../flows/refactor/list-references';
import { parseSymbol } from '../flows/refactor/symbols';
import { defineCommand } from './define';

export const refs = defineCommand({
  name: 'refs',
  summary: 'Print the definitions and uses of a name',
  usage: ['[PATH::]NAME'],
  description: [
    'Prints each line that defines or uses NAME as PATH:LINE:COLUMN:TEXT, like git grep -n --column, and exits with 1 if there is none. It follows imports and aliases, and leaves out comments and local variables of the same name. PATH::NAME, or Class.method, chooses one of several definitions.',
    "It needs no model. A use that cannot be told from a namesake's is printed too, and named on stderr; an installed language server settles most of those.",
  ],
  arity: [1, 1],
  options: {},
  settings: ['trustProject'],
  needs: REFACTOR_NEEDS,
  json: '[{path, line, column, text, kind}], where kind is definition, use or possible',
  examples: [['git agent refs src/rate.py::fee', 'See what a rename would touch.']],
  run: async (fx, { args: [typed = ''] }) => {
    const { references, doubts } = await listReferences(fx, parseSymbol(fx.read, typed));
    for (const { path, message } of doubts) fx.ui.warn(`${showPath(path)}: ${message}`);
    if (references.length === 0)
      throw new AgentError('nothing', `no definition or use of ${typed}`, [
        'git grep also searches comments and documents',
      ]);
    const possible = references.filter(({ kind }) => kind === 'possible').map(({ path, line }) => `${path}:${line}`);
    if (possible.length > 0) fx.ui.note(`these may mean a namesake: ${somePaths([...new Set(possible)])}`);
    const firsts = references.filter(
      ({ path, line }, index) => path !== references[index - 1]?.path || line !== references[index - 1]?.line,
    );
    return {
      text: harmless(
        asLines(firsts.map(({ path, line, column, text }) => `${showPath(path)}:${line}:${column}:${text}`)),
      ),
      json: references,
    };
  },
});
