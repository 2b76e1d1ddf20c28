// The files that are made from the command definitions.
import { COMMANDS } from '../src/cli/commands';
import { manPages } from '../src/commands/manual/roff';

const NOT_BUILT =
  'error: git agent was installed without its build\\nhint: in its clone, run: npm install -g --install-links .';

const shim = (name?: string): string => `#!/usr/bin/env node
const start = \`\${__dirname}/../dist/start.js\`;
if (require('node:fs').existsSync(start)) require(start).start(${name ? `'${name}'` : ''});
else {
  console.error('${NOT_BUILT}');
  process.exitCode = 2;
}
`;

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

/** From a tarball, npm links only what package.json lists by name. */
export function generatedFields(): { bin: Record<string, string>; man: string[] } {
  const { bin, man } = generatedFolders();
  return {
    bin: Object.fromEntries(Object.keys(bin).map((name) => [name, `bin/${name}`])),
    man: Object.keys(man).map((page) => `man/${page}`),
  };
}
