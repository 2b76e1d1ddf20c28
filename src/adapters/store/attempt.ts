// Records when a command last set out to make a proposal, so that `take --last` can tell that it made none.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newStamp } from '../../core/proposal/message';
import { PRIVATE_FILE, privateFolder } from './stored';

const NAME = 'last-attempt';

export function recordAttempt(gitDir: string): void {
  writeFileSync(join(privateFolder(gitDir), NAME), newStamp(), { mode: PRIVATE_FILE });
}

/** A stamp that compares with those of proposals; empty if there was no attempt. */
export function readLastAttempt(gitDir: string): string {
  const file = join(gitDir, 'agent', NAME);
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}
