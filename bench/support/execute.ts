import { spawn } from 'node:child_process';

export type Environment = Record<string, string>;
export type Command = readonly [program: string, ...args: string[]];

export interface Outcome {
  /** Null when a signal ended the program. */
  code: number | null;
  stdout: string;
  stderr: string;
  seconds: number;
}

export interface Place {
  cwd: string;
  env: Environment;
  input?: string;
  /** After this long the program is ended, with all that it started. */
  seconds?: number;
}

/** Runs a program to its end. Plain `spawn`, because a wrapper's own time would be counted as the program's. */
export function execute([program, ...args]: Command, { cwd, env, input, seconds }: Place): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const start = performance.now();
    const child = spawn(program, args, { cwd, env, detached: seconds !== undefined });
    const timer = seconds && child.pid ? setTimeout(process.kill, seconds * 1000, -child.pid, 'SIGTERM') : undefined;
    child.on('exit', () => clearTimeout(timer));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => (output[name] += text));
    }
    // A program that ends before it has read its input is judged by its exit code.
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', reject);
    child.on('close', (code) => resolve({ code, ...output, seconds: (performance.now() - start) / 1000 }));
  });
}

export function failureOf(command: Command, { code, stdout, stderr }: Outcome): Error {
  return new Error(`${command.join(' ').slice(0, 200)} exited ${code}\n${(stdout + stderr).slice(-2000)}`);
}

export async function succeed(command: Command, place: Place): Promise<Outcome> {
  const outcome = await execute(command, place);
  if (outcome.code !== 0) throw failureOf(command, outcome);
  return outcome;
}

export const linesOf = (text: string): string[] => text.split('\n').filter(Boolean);
