// Links the man pages where `man` finds them.
import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { AgentError, messageOf } from '../core/errors';
import type { Context } from './context';
import { isWindows } from './programs';

/** `man` looks beside each folder of PATH. npm 12 puts the commands there, but no longer their pages. Gives the folder. */
export function linkManPages({ env, packageRoot }: Context): string {
  const own = realpathSync(join(packageRoot, 'bin', 'git-agent'));
  const isOurs = (file: string): boolean => existsSync(file) && realpathSync(file) === own;
  const bin = (env.PATH ?? '').split(delimiter).find((folder) => isOurs(join(folder, 'git-agent')));
  if (isWindows || !bin) {
    const cause = isWindows ? 'Windows has no man' : 'git-agent is not installed on PATH';
    throw new AgentError('usage', cause, ['the same text is in: git agent help COMMAND']);
  }
  const folder = join(dirname(bin), 'share', 'man', 'man1');
  try {
    mkdirSync(folder, { recursive: true });
    for (const page of readdirSync(join(packageRoot, 'man'))) {
      rmSync(join(folder, page), { force: true });
      symlinkSync(join(packageRoot, 'man', page), join(folder, page));
    }
  } catch (error) {
    throw new AgentError('usage', `cannot link the man pages: ${messageOf(error)}`, [
      'run it with the rights that npm install -g had',
    ]);
  }
  return folder;
}
