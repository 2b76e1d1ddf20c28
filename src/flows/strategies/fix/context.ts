// What every step of one search for a fix shares.
import type { ShownFile } from '../../../core/task/files';
import type { UserInput } from '../../../core/task/task';
import type { Can } from '../../../effects';
import type { RecentHunk } from '../../locate/suspects';
import type { PromptConfig } from '../../task/prompt-config';
import type { Profiler } from './coverage';
import type { CandidateRunner } from './runner';

export type LocateFx = Can<'read' | 'search' | 'syntax' | 'post'>;

export interface FixInput {
  command: string;
  advice: UserInput;
  /** Typed paths, which confine the search. */
  paths: readonly string[];
  /** `--with`, as typed. */
  context: readonly string[];
}

export interface FixContext extends FixInput {
  config: PromptConfig;
  /** The files that the user named outright. */
  named: ReadonlySet<string>;
  contextFiles: readonly ShownFile[];
  /** False for tests, named or not, and for a file of which only a part may be written. */
  mayWrite(path: string): boolean;
  recent: readonly RecentHunk[];
  /** How much code one prompt holds. */
  chars: number;
  /** The model reads whole files in seconds. */
  isAmple: boolean;
  profiler: Profiler;
  runner: CandidateRunner;
}
