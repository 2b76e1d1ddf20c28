// Runs one shell command under a time limit, and leaves none of its processes behind.
import { execa } from 'execa';
import { AgentError } from '../../core/errors';
import type { Environment } from '../../core/settings';
import { killGroup } from '../process-group';
import { isWindows, programPath } from '../programs';
import { atTheLatestOnExit } from '../temporary';

// A daemon that left the process group may hold the pipes open for ever.
const DRAIN_MS = 500;

export interface ShellJob {
  /** The sandbox's program and arguments, if any. */
  prefix: readonly string[];
  command: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
  seconds: number;
  signal: AbortSignal;
  onOutput(text: string): void;
}

export interface ShellEnding {
  passed: boolean;
  timedOut: boolean;
  /** As in `exited with 1`. */
  ending: string;
  seconds: number;
}

/** Runs a command in a process group of its own, and ends that whole group however the command ends. */
export async function runShell({
  prefix,
  command,
  args,
  cwd,
  env,
  seconds,
  signal,
  onOutput,
}: ShellJob): Promise<ShellEnding> {
  if (signal.aborted) throw new AgentError('interrupted', 'interrupted');
  // One pipe keeps the two streams in the order in which they were written.
  const [program = '', ...words] = [...prefix, programPath('sh', process.env), '-c', `exec 2>&1; ${command}`, 'sh'];
  const child = execa(program, [...words, ...args], {
    cwd,
    env,
    extendEnv: false,
    stdin: 'ignore',
    detached: !isWindows,
    buffer: false,
    reject: false,
  });
  const end = atTheLatestOnExit(() => killGroup(child.pid));
  let timedOut = false;
  const pipes = [child.stdout, child.stderr];
  for (const pipe of pipes) pipe.setEncoding('utf8').on('data', onOutput);
  const timer = setTimeout(() => {
    timedOut = true;
    end();
  }, seconds * 1000);
  signal.addEventListener('abort', end);
  child.once('exit', () => {
    clearTimeout(timer);
    end();
    setTimeout(() => pipes.forEach((pipe) => pipe.destroy()), DRAIN_MS).unref();
  });
  const result = await child;
  clearTimeout(timer);
  signal.removeEventListener('abort', end);
  if (signal.aborted) throw new AgentError('interrupted', 'interrupted');
  const ending =
    result.exitCode === undefined ? `was ended by ${result.signal ?? result.code}` : `exited with ${result.exitCode}`;
  return {
    passed: result.exitCode === 0,
    timedOut,
    ending: timedOut ? `timed out after ${seconds} s` : ending,
    seconds: result.durationMs / 1000,
  };
}
