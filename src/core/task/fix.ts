// What sets the task of `fix` apart: its goal, and the files that it protects.
import { isCheckConfiguration, isTestFile } from '../locate/roles';
import type { Scope } from '../policy/scope';

export const FIX_GOAL = 'Fix the code so that the failing check passes';

/** The scope with the tests and the check's configuration protected, but for the files that the user has `named`. */
export const protectingCheck = (scope: Scope, command: string, named: ReadonlySet<string> = new Set()): Scope => ({
  ...scope,
  isProtected: (path) => !named.has(path) && (isTestFile(path) || isCheckConfiguration(path, command)),
});
