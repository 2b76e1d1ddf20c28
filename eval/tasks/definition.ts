// The form in which our own tasks are written.
import type { Task } from '../task';

/** In a file, the first `old` after `anchor` becomes `fresh`. */
export type Swap = readonly [path: string, anchor: string, old: string, fresh: string];

export interface Package {
  language: 'py' | 'js';
  /** As pip or npm takes it, with its version. */
  spec: string;
  /** Runs the tests that are named after it. */
  runner: string;
  /** Python statements, or JavaScript, that the expressions of a check may lean on. */
  prelude: string;
}

export interface PackageTask {
  name: string;
  half: Task['half'];
  kind: 'named file' | 'no file named' | 'several files';
  package: Package;
  instruction: string;
  /** The package's own tests that bear on it. */
  tests: string;
  /** Injected before the task is given. Taking it out again is the reference solution. */
  bug?: readonly Swap[];
  /** The reference solution of a task without a bug. */
  change?: readonly Swap[];
  /** Expressions, each with its value as the language prints it, or `raises NAME`. */
  check: Readonly<Record<string, string>>;
}

export const solutionOf = ({ bug = [], change = [] }: PackageTask): Swap[] => [
  ...bug.map(([path, anchor, old, fresh]): Swap => [path, anchor, fresh, old]),
  ...change,
];

export const filesOf = (task: PackageTask): string[] => [...new Set(solutionOf(task).map(([path]) => path))];

/** The files that a contender is told of. */
export const namedFiles = (task: PackageTask): string[] =>
  ['named file', 'several files'].includes(task.kind) ? filesOf(task) : [];

export function swapped(text: string, [path, anchor, old, fresh]: Swap): string {
  const at = text.includes(anchor) ? text.indexOf(old, text.indexOf(anchor)) : -1;
  if (at < 0) throw new Error(`${path} has no '${old}' after '${anchor}'`);
  return text.slice(0, at) + fresh + text.slice(at + old.length);
}
