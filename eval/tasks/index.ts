import type { Task } from '../task';
import { HELD_OUT } from './held-out';
import { TUNE } from './tune';

const TASKS: readonly Task[] = [
  ...TUNE.map((task): Task => ({ ...task, half: 'tune' })),
  ...HELD_OUT.map((task): Task => ({ ...task, half: 'held-out' })),
];

/** The tasks of `halves` whose name contains one of `filters`, or all of them if there is no filter. */
export function loadTasks(halves: readonly Task['half'][], filters: readonly string[]): Task[] {
  const tasks = TASKS.filter(({ half }) => halves.includes(half));
  const unmatched = filters.find((filter) => !tasks.some(({ name }) => name.includes(filter)));
  if (unmatched) throw new Error(`no task in ${halves.join(' or ')} matches '${unmatched}'`);
  return tasks.filter(({ name }) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
}
