// Shows that each of our own tasks fails at its start and passes when solved.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { counted, markdownTable } from '../../bench/support/tool';
import { cleanEnvironment, scratch } from '../../bench/support/workspace';
import type { Changes } from '../task';
import { checkerFor } from './checker';
import { applySwaps, unpack } from './unpack';
import { filesOf, solutionOf, type PackageTask } from './definition';

export async function referenceOf(task: PackageTask): Promise<Changes> {
  const folder = await unpack(task, scratch());
  applySwaps(folder, solutionOf(task));
  return Object.fromEntries(filesOf(task).map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

/** Throws unless each task fails at the start and with any one file of its solution left out, and passes with all. */
export async function verify(tasks: readonly PackageTask[]): Promise<string> {
  const rows = [];
  for (const task of tasks) {
    const [{ judge }, solution] = [checkerFor(task, cleanEnvironment()), await referenceOf(task)];
    const { code, stdout, stderr } = await judge(solution);
    if (code !== 0) throw new Error(`${task.name} fails on its solution\n${stdout}${stderr}`);
    for (const left of Object.keys(solution)) {
      const without = await judge(Object.fromEntries(Object.entries(solution).filter(([path]) => path !== left)));
      if (without.code === 0) throw new Error(`${task.name} passes without the change to ${left}`);
    }
    const largest = Math.max(...Object.values(solution).map((text) => Buffer.byteLength(text ?? '')));
    rows.push([task.half, task.name, task.kind, task.package.spec, counted(largest)]);
  }
  return markdownTable(['Half', 'Task', 'Kind', 'Package', 'Bytes of its largest file'], rows);
}
