// git agent rename: a definition and its uses, with no model.
import { parseSymbol } from '../flows/refactor/symbols';
import { defineCommand } from './define';
import { POLICY_HELP, REFACTORING, runRefactoring } from './refactoring';

export const rename = defineCommand({
  ...REFACTORING,
  name: 'rename',
  summary: 'Rename a definition and its uses',
  usage: ['[PATH::]NAME NEW'],
  options: {
    ...REFACTORING.options,
    'keep-export': {
      describe: "Let the package's __init__.py or index file go on exporting it under the old name",
    },
  },
  description: [
    'Renames a function, class, type, member or top-level variable throughout the repository, with its imports, exports and overrides. Mentions in comments, documents and strings are changed where they surely mean it, and are otherwise reported as doubts.',
    "A name with several definitions is exit 2, with each as PATH::NAME. So is a NEW that is taken or is no identifier. Where uses cannot be told from a namesake's, it is exit 4 with those places; an installed language server settles most of them.",
    POLICY_HELP,
  ],
  arity: [2, 2],
  examples: [
    ['git agent rename parse_kv parse_key_value', 'Rename the one definition of a name.'],
    ['git agent rename --check "npm test" src/cart.ts::Cart.total sum', 'Rename a method, and run the tests.'],
  ],
  run: (fx, call) => {
    const [typed = '', newName = ''] = call.args;
    const symbol = parseSymbol(fx.read, typed);
    return runRefactoring(
      fx,
      call,
      [{ kind: 'renameSymbol', ...symbol, newName, keepsExport: call.flags['keep-export'] }],
      `Rename ${symbol.name} to ${newName}`,
    );
  },
});
