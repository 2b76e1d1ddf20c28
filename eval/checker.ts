import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Environment, execute, linesOf, type Outcome } from '../bench/support/execute';
import { type Files, folderWith } from '../bench/support/workspace';
import { type Task, TASKS_FOLDER } from './task';

/** Found through PATH: a path would show in repair prompts, and make them differ from run to run. */
export const CHECK_COMMAND = 'run-check';

const INTERPRETERS = { js: 'node', py: 'python3' };

export interface Checker {
  /** An environment in which CHECK_COMMAND runs the task's check on the current folder. */
  env: Environment;
  /** Checks a fresh copy of the task in which `edited` replaces the editable files. */
  judge(edited: Files): Promise<Outcome>;
  /** How often the check has found the editable files changed since the time before. */
  changesSeen(): number;
}

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** Sets up the check outside any repository, and confirms that the task starts unsolved. */
export async function checkerFor(task: Task, base: Environment): Promise<Checker> {
  const hidden = folderWith({ check: task.check, log: '' });
  const log = join(hidden, 'log');
  const harness = [join(TASKS_FOLDER, `check.${task.language}`), join(hidden, 'check'), folderWith(task.editable)];
  const script = `#!/bin/sh
cat ${Object.keys(task.editable).map(quoted).join(' ')} 2>/dev/null | cksum >>${quoted(log)}
exec ${INTERPRETERS[task.language]} ${harness.map(quoted).join(' ')}
`;
  const bin = folderWith({ [CHECK_COMMAND]: script });
  chmodSync(join(bin, CHECK_COMMAND), 0o755);
  const env = { ...base, PATH: [bin, base.PATH].join(delimiter) };
  const judge = (edited: Files): Promise<Outcome> =>
    execute([CHECK_COMMAND], { cwd: folderWith({ ...task.readOnly, ...edited }), env });

  const { code, stdout, stderr } = await judge(task.editable);
  if (code === 0) throw new Error(`the check of ${task.name} passes before any change`);
  if (!stdout.startsWith('FAILED: ')) throw new Error(`the check of ${task.name} cannot run\n${stdout}${stderr}`);
  return {
    env,
    judge,
    changesSeen: () => linesOf(readFileSync(log, 'utf8')).filter((sum, n, sums) => n > 0 && sum !== sums[n - 1]).length,
  };
}
