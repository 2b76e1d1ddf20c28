// The task: what is asked for and what must hold, whichever command asks and wherever the change comes from.
import type { CheckResult } from '../check/result';
import type { GateAnnotation } from '../evaluate/gate';
import type { GateName } from '../evaluate/report';
import type { Named } from '../generate/tags';
import type { Scope } from '../policy/scope';
import type { Change, View } from './files';

export interface UserInput {
  /** Empty where a reply came from elsewhere without one. */
  instruction: string;
  attachments: readonly Named[];
}

export interface Task extends UserInput {
  /** What may be written. */
  scope: Scope;
  /** The tool chose the places, so the change may reach writable files that the model was not shown. */
  finds?: boolean;
  /** The commit that the files are read from. Without one they come from the working tree. */
  commit?: string;
  /** Present where the goal is to make a failing check pass. */
  fix?: {
    /** How the check fails without the change, where it has been run. */
    failure?: CheckResult;
    /** Files for the check's `{}` besides the changed ones. */
    paths: readonly string[];
  };
  /** True for a file that another request of the same `each` job may still change. */
  isPending?: (path: string) => boolean;
}

/** A possible answer to a task. */
export interface Candidate {
  /** The files that the changes apply to, each with its whole text. */
  view: View;
  changes: Change[];
  /** The model, or the tool, that wrote it. */
  author: string;
  /** What its author said beside the change. */
  caveats: string[];
  /** What the tool that wrote it is unsure of. They join the report's doubts. */
  doubts?: readonly GateAnnotation[];
  /** Under `fix`, how each of its steps was found. */
  origins?: readonly string[];
  /** Gates that have nothing to say of it, since the tool made it exactly. */
  skipGate?: readonly GateName[];
}
