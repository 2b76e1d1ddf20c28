import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, type Place, succeed } from './support/execute';
import { cleanEnvironment, scratch } from './support/workspace';

export interface Subject {
  command: Command;
  place: Place;
  /** Runs it under GNU time, which adds about a millisecond. */
  weigh?: boolean;
  /** Untimed, before each run. */
  prepare?(): Promise<unknown>;
  /** Untimed, after each run. Throws unless the work was done, so that a failure cannot pass for speed. */
  verify(stdout: string): Promise<void> | void;
}

export interface Timing {
  /** The median. */
  seconds: number;
  /** The peak resident size of the largest process in any run; absent without GNU time. */
  megabytes?: number;
}

const GNU_TIME = ['time', 'gtime'].find((name) => /GNU/.test(String(spawnSync(name, ['--version']).stdout)));

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1);
  return middle.reduce((sum, value) => sum + value, 0) / middle.length;
}

async function runOnce({ command, place, weigh, prepare, verify }: Subject): Promise<Timing> {
  await prepare?.();
  const report = weigh && GNU_TIME && join(scratch(), 'kibibytes');
  const { stdout, seconds } = await succeed(report ? [GNU_TIME, '-f', '%M', '-o', report, ...command] : command, place);
  await verify(stdout);
  return { seconds, megabytes: report ? (Number(readFileSync(report, 'utf8')) * 1024) / 1e6 : undefined };
}

function summarise(runs: readonly Timing[]): Timing {
  const sizes = runs.flatMap((run) => run.megabytes ?? []);
  return {
    seconds: median(runs.map((run) => run.seconds)),
    megabytes: sizes.length > 0 ? Math.max(...sizes) : undefined,
  };
}

/** Runs the subjects in turn, round after round, so that a busy moment weighs on them alike. */
export async function interleave<Name extends string>(
  subjects: Record<Name, Subject>,
  rounds: number,
  warmUps = 1,
): Promise<Record<Name, Timing>> {
  const series = Object.entries<Subject>(subjects).map(([name, subject]) => ({ name, subject, runs: [] as Timing[] }));
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const { subject, runs } of series) runs.push(await runOnce(subject));
  }
  const timings = series.map(({ name, runs }) => [name, summarise(runs.slice(warmUps))]);
  return Object.fromEntries(timings) as Record<Name, Timing>;
}

export function bareNode(): Subject {
  return { command: ['node', '-e', '0'], place: { cwd: scratch(), env: cleanEnvironment() }, verify: () => undefined };
}
