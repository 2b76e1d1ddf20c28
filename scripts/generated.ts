import { COMMANDS } from '../src/cli/commands';
import { manPages } from '../src/commands/manual/roff';

const shim = (name?: string): string =>
  `#!/usr/bin/env node\nrequire('../dist/start.js').start(${name ? `'${name}'` : ''});\n`;

/** Each executable by its name. */
const executables = (): Record<string, string> => ({
  'git-agent': shim(),
  ...Object.fromEntries(COMMANDS.map(({ name }) => [`git-agent-${name}`, shim(name)])),
});

/** The content of each folder that is made from the command definitions. */
export const generatedFolders = (): Record<'bin' | 'man', Record<string, string>> => ({
  bin: executables(),
  man: manPages(COMMANDS),
});
