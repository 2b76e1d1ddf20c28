// Finds programs on PATH.
import { statSync } from 'node:fs';
import { AgentError } from '../core/errors';
import { placesFor } from '../core/text/search-path';
import type { Environment } from '../core/settings';

export const isWindows = process.platform === 'win32';

const found = new Map<string, string>();

export function isProgram(file: string): boolean {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return !!stats?.isFile() && (isWindows || (stats.mode & 0o111) !== 0);
  } catch {
    return false;
  }
}

/** The program's absolute path, so that no file in the folder where it runs can stand in for it. */
export function programPath(program: 'git' | 'sh' | 'npm' | 'taskkill', env: Environment): string {
  const file = found.get(program) ?? placesFor(program, env, isWindows).find(isProgram);
  if (!file) throw new AgentError('usage', `there is no ${program} on PATH`);
  found.set(program, file);
  return file;
}
