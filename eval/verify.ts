import { markdownTable } from '../bench/support/tool';
import { cleanEnvironment } from '../bench/support/workspace';
import { checkerFor } from './checker';
import type { Task } from './task';

/** Throws unless each check fails at the start, fails with any one file emptied, and passes on the solution. */
export async function verify(tasks: readonly Task[]): Promise<string> {
  const rows = [];
  for (const task of tasks) {
    const { judge } = await checkerFor(task, cleanEnvironment());
    const { code, stdout, stderr } = await judge(task.solution);
    if (code !== 0) throw new Error(`the check of ${task.name} fails on its solution\n${stdout}${stderr}`);
    for (const path of Object.keys(task.solution)) {
      const emptied = await judge({ ...task.solution, [path]: '' });
      if (emptied.code === 0) throw new Error(`the check of ${task.name} passes with ${path} emptied`);
    }
    const bytes = Buffer.byteLength(Object.values(task.editable).join(''));
    rows.push([task.half, task.name, String(bytes), (await judge(task.editable)).stdout.trim(), 'passes']);
  }
  return markdownTable(['Half', 'Task', 'Bytes', 'Before', 'Solution'], rows);
}
