// What the evaluation gives a contender, and how it judges the result, whichever set the task is from.
import type { Environment } from '../bench/support/execute';
import type { Repository } from '../bench/support/workspace';
import type { Terms } from './proxy';

export const HALVES = ['tune', 'held-out'] as const;

/** New texts by path; null for a file that is gone. */
export type Changes = Record<string, string | null>;

export interface Workspace {
  /** On main, with the task's starting point committed. */
  repository: Repository;
  /** Whether these changes solve the task, by tests that they cannot alter. */
  isSolved(changes: Changes): Promise<boolean>;
  /** The reference solution, where damage is measured against one. */
  reference?: Changes;
  /** Finds damage where there is no reference solution. */
  findDamage?(changes: Changes): Promise<string[]>;
}

export interface Task {
  name: string;
  /** Only the tuning half may be looked at while the product is changed. */
  half: (typeof HALVES)[number];
  /** Absent where a failing check is all that is given. */
  instruction?: string;
  /** The files that the contender is told of. `fix` is told none. */
  paths: readonly string[];
  /** Whether it must find the place itself. */
  finds: boolean;
  /** The test command that the contender may run. Absent where the tests are hidden. */
  check?: string;
  /** The length of its code, where a set's tasks differ much in that. */
  size?: number;
  prepare(env: Environment): Promise<Workspace>;
}

export interface TaskSet {
  /** The repository on GitHub of which the user names a clone; absent for our own tasks. */
  source?: string;
  terms: Terms;
  /** The Python modules without which its tests would fail every contender. */
  modules?: readonly string[];
  load(clone: string): Task[];
}
