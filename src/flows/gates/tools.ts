import type { Candidate, Judgement } from '../../core/gates/gate';
import type { Refusal } from '../../core/policy/scope';
import type { Settings } from '../../core/settings';
import type { Can } from '../../effects';

/** A commit that holds a candidate, which no branch will. */
export interface Trial {
  commit: string;
  /** Where agent.checkSetup runs, if not on each commit. */
  setUpOn?: string;
  /** Files for the check's `{}` besides the changed ones. */
  alsoChecked?: readonly string[];
}

export interface GateTools extends Pick<Can<'syntax'>, 'syntax'> {
  ui: Pick<Can<never>['ui'], 'note'>;
  settings: Pick<Settings, 'gates' | 'formatter' | 'check'>;
  /** Absent for a ruck, which meets the policy when it is committed. */
  refusalsOf?: (candidate: Candidate) => Promise<Refusal[]>;
  /** Absent where the user's commands are not run. */
  trials?: Can<'verify'> & { commit: (candidate: Candidate) => Promise<Trial> };
}

export type Gate = (tools: GateTools, candidate: Candidate) => Promise<Judgement>;
