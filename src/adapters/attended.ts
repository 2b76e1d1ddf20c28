// Runs a shell command on the user's terminal, for the repl's `!`.
import { execa } from 'execa';
import type { Context } from './context';
import { programPath } from './programs';

/** Runs a shell command that the user typed, on their terminal, and gives its exit code. */
export async function runAttended(command: string, { cwd, env }: Context): Promise<number> {
  // From a pipe, the rest of standard input is the repl's script.
  const stdin = process.stdin.isTTY ? 'inherit' : 'ignore';
  const options = { cwd, env, stdin, stdout: 'inherit', stderr: 'inherit', reject: false } as const;
  return (await execa(programPath('sh', env), ['-c', command], options)).exitCode ?? 130;
}
