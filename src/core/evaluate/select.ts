// What can come of one try at a task, and the choice among several.
import type { CheckResult } from '../check/result';
import type { Refusal } from '../policy/scope';
import type { Problem } from '../reply/result';
import type { Change } from '../task/files';
import type { Candidate } from '../task/task';
import { hasFailed, type Report } from './report';

export interface Evaluated {
  kind: 'evaluated';
  candidate: Candidate;
  report: Report;
  /** The check or formatter behind `report.check`, with its output. */
  check?: CheckResult;
  /** The candidate's changes before the formatter had them. */
  unformatted?: readonly Change[];
}

/** The file policy forbids the change. */
export interface Refused {
  kind: 'refused';
  refusals: Refusal[];
  /** The change needs those files, so to ask again could only give half of it. */
  isFinal?: boolean;
}

export type Outcome =
  | Evaluated
  | Refused
  /** The reply is NO CHANGES, or it has `echoed` the text as it was. */
  | { kind: 'unchanged'; echoed?: boolean; remarks?: string[] }
  /** The reply cannot be placed. */
  | { kind: 'unusable'; problems: Problem[]; hints?: readonly string[] };

/** It has no finding, so it may be published, as `[FAIL]` if it failed its check. */
export const isPublishable = <T extends Outcome>(outcome: T): outcome is T & Evaluated =>
  outcome.kind === 'evaluated' && outcome.report.findings.length === 0;

export const isAccepted = (outcome: Outcome): boolean => outcome.kind === 'evaluated' && !hasFailed(outcome.report);

/** No further reply could do better: it is accepted, or the check fails in the same way without it. */
export const isSettled = (outcome: Outcome): boolean =>
  isAccepted(outcome) || (isPublishable(outcome) && !!outcome.check?.unrelated);

/** The accepted outcome with the fewest doubts; else the last that only failed its check; else the last. */
export function select<T extends Outcome>(outcomes: readonly T[]): T {
  const publishable = outcomes.filter(isPublishable);
  const [best] = publishable.filter(isAccepted).sort((a, b) => a.report.doubts.length - b.report.doubts.length);
  const chosen = best ?? publishable.at(-1) ?? outcomes.at(-1);
  if (!chosen) throw new Error('there is no outcome to select from');
  return chosen;
}
