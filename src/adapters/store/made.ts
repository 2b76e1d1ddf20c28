// Records the commit that each of our branches was made with.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asLines } from '../../core/text/wording';
import { PRIVATE_FILE, privateFolder, replaceFile } from './stored';

// A line `COMMIT BRANCH` for each time that git agent has set a branch. Any other tip is the user's work. A reflog says
// the same, but it expires.

const NAME = 'made';

export function readMade(commonDir: string): Map<string, string> {
  const file = join(commonDir, 'agent', NAME);
  const lines = existsSync(file) ? readFileSync(file, 'utf8').matchAll(/^([0-9a-f]{40,64}) (.+)$/gm) : [];
  return new Map(Array.from(lines, ([, commit = '', branch = '']) => [branch, commit]));
}

export function recordMade(commonDir: string, branch: string, commit: string): void {
  try {
    appendFileSync(join(privateFolder(commonDir), NAME), `${commit} ${branch}\n`, { mode: PRIVATE_FILE });
  } catch {
    // The branch is what counts, and its reflog will serve.
  }
}

export function forgetMade(commonDir: string, branches: readonly string[]): void {
  const made = readMade(commonDir);
  if (branches.filter((branch) => made.delete(branch)).length === 0) return;
  replaceFile(join(commonDir, 'agent', NAME), asLines(Array.from(made, ([branch, commit]) => `${commit} ${branch}`)));
}
