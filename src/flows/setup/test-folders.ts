// Offers to make the repository's test folders writable, since a change often needs its tests changed too.
import { isWithin } from '../../core/text/paths';
import { shellWord } from '../../core/text/quoting';
import type { Can } from '../../effects';

const TEST_FOLDERS = ['test', 'tests', '__tests__', 'spec', 'specs', 'testing', 'e2e'];

export async function offerTestFolders({ read, configure, ui }: Can<'read' | 'configure'>): Promise<void> {
  const { dirs } = await read.scope();
  const locked = TEST_FOLDERS.filter(
    (folder) => read.kindOf(folder) === 'folder' && !dirs.some((dir) => isWithin(dir, folder)),
  );
  if (locked.length === 0) return;
  const [named, widened] = [locked.join(' and '), [...dirs, ...locked]];
  const answer = await ui.choose(`Let the model write in ${named} too, in this repository?`, ['yes', 'no']);
  if (answer === 'yes') return configure.saveWritableFolders(widened);
  if (answer !== undefined) return;
  const commands = widened.map(
    (dir, at) => `git config ${at === 0 ? '--replace-all' : '--add'} agent.dir ${shellWord(dir)}`,
  );
  ui.hint(`the model may not write in ${named}; to allow it: ${commands.join(' && ')}`);
}
