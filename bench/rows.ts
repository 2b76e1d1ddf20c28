import { counted } from './support/tool';
import type { Timing } from './timing';

export interface Row {
  measure: string;
  target: string;
  measured: string;
  verdict: 'met' | 'missed' | 'reported' | 'skipped' | 'failed';
}

export interface Options {
  /** Overrides each group's own number of timed rounds. */
  runs?: number;
  million: boolean;
  model?: string;
  aider?: string;
  codex?: string;
}

export type Group = (options: Options) => Promise<Row[]>;

export const duration = (seconds: number): string =>
  seconds < 2 ? `${counted(seconds * 1000)} ms` : `${seconds.toFixed(2)} s`;

export const ratio = (seconds: number, baseline: number): string =>
  `${(seconds / baseline).toFixed(2)}× (${duration(seconds)} / ${duration(baseline)})`;

export function judged(measure: string, target: string, measured: string, met: boolean): Row {
  return { measure, target, measured, verdict: met ? 'met' : 'missed' };
}

export function reported(measure: string, measured: string): Row {
  return { measure, target: 'none', measured, verdict: 'reported' };
}

export function skipped(measure: string, target: string, reason: string): Row {
  return { measure, target, measured: reason, verdict: 'skipped' };
}

export function atMostTimes(measure: string, limit: number, { seconds }: Timing, baseline: Timing): Row {
  return judged(measure, `at most ${limit}×`, ratio(seconds, baseline.seconds), seconds <= limit * baseline.seconds);
}

export function memoryUnder(measure: string, limit: number, { megabytes }: Timing): Row {
  const target = `under ${limit} MB`;
  if (megabytes === undefined) return skipped(measure, target, 'needs GNU time');
  return judged(measure, target, `${counted(megabytes)} MB`, megabytes < limit);
}
