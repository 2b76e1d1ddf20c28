import { execa, execaSync } from 'execa';
import { AgentError, codeOf } from '../../core/errors';
import type { Environment } from '../../core/settings';
import type { CheckResult } from '../../core/check/result';
import { isWindows, programPath } from '../programs';
import { atTheLatestOnExit } from '../temporary';

// Of a longer output, the start and the end are kept.
const KEPT_CHARS = 128 * 1024;
// A daemon that left the process group may hold the pipes open for ever.
const DRAIN_MS = 500;

export interface ShellJob {
  label: string;
  command: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
  seconds: number;
  signal: AbortSignal;
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid && isWindows)
      execaSync(programPath('taskkill', process.env), ['/T', '/F', '/PID', String(pid)], { reject: false });
    else if (pid) process.kill(-pid, 'SIGKILL');
  } catch (error) {
    // macOS says EPERM for a group of zombies.
    if (!['ESRCH', 'EPERM'].includes(codeOf(error) ?? '')) throw error;
  }
}

/** Runs a command in a process group of its own, and ends that whole group however the command ends. */
export async function runShell({ label, command, args, cwd, env, seconds, signal }: ShellJob): Promise<CheckResult> {
  const child = execa(programPath('sh', process.env), ['-c', command, 'sh', ...args], {
    cwd,
    env,
    extendEnv: false,
    stdin: 'ignore',
    detached: !isWindows,
    buffer: false,
    reject: false,
  });
  const end = atTheLatestOnExit(() => killGroup(child.pid));
  let [start, rest, timedOut] = ['', '', false];
  const pipes = [child.stdout, child.stderr];
  for (const pipe of pipes) {
    pipe.setEncoding('utf8').on('data', (text: string) => {
      if (start.length < KEPT_CHARS) start += text;
      else rest = (rest + text).slice(-KEPT_CHARS);
    });
  }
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
    command,
    passed: result.exitCode === 0,
    summary: `${label} ${timedOut ? `timed out after ${seconds} s` : ending}`,
    output: start + (rest.length === KEPT_CHARS ? '\n[…]\n' : '') + rest,
  };
}
