// Writes a branch's description and result to git config.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BranchNotes } from '../../core/proposal/proposal';
import { shellWord } from '../../core/text/quoting';
import type { Ui } from '../../effects/ui';
import type { Repository } from './repository';
import { anyExit, gitWords } from './run';

export const NOTE_KEYS = { result: 'agentresult', description: 'description' } as const;

const PATIENCE_MS = 5000;
const FEWEST_TRIES = 40;

/** Git does not wait for config.lock, so parallel commands must. */
async function writeConfig({ git, commonDir }: Repository, ui: Ui, args: readonly string[]): Promise<boolean> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let tries = 1; ; tries += 1) {
    const { code, stderr } = await git(['config', '--local', ...args], {
      ...anyExit,
      shielded: true,
      env: { LC_ALL: 'C' },
    });
    if (code === 0 || stderr.includes('no such section')) return true;
    const locked = stderr.includes('could not lock');
    if (!locked || (tries >= FEWEST_TRIES && Date.now() > deadline)) {
      ui.warn(`could not update the branch's description: ${gitWords(stderr)}`);
      if (locked) ui.hint(`if no git command is running, remove ${shellWord(join(commonDir, 'config.lock'))}`);
      return false;
    }
    await sleep(Math.random() * Math.min(tries * 20, 200));
  }
}

export async function writeNotes(repo: Repository, ui: Ui, branch: string, notes: BranchNotes): Promise<boolean> {
  for (const name of ['result', 'description'] as const) {
    const value = notes[name];
    if (value === undefined) continue;
    if (!(await writeConfig(repo, ui, ['--replace-all', '--', `branch.${branch}.${NOTE_KEYS[name]}`, value])))
      return false;
  }
  return true;
}
