// The test command of one of our own tasks.
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { type Environment, execute, type Outcome } from '../../bench/support/execute';
import { folderWith, scratch } from '../../bench/support/workspace';
import type { Changes } from '../task';
import { unpack, withTools } from './unpack';
import type { PackageTask } from './definition';

/** Found through PATH: a path would show in repair prompts, and make them differ from run to run. */
export const CHECK_COMMAND = 'run-check';

export interface Checker {
  /** An environment in which CHECK_COMMAND runs the package's tests and the task's check on the current folder. */
  env: Environment;
  /** Checks a fresh copy of the task with these changes. Changes to tests do not count. */
  judge(changes: Changes): Promise<Outcome>;
}

const INTERPRETERS = { js: 'node', py: 'python' };

export function checkerFor(task: PackageTask, base: Environment): Checker {
  const { language, runner, prelude } = task.package;
  const hidden = join(folderWith({ 'task.json': JSON.stringify({ prelude, check: task.check }) }), 'task.json');
  // tape prints a line for each of hundreds of assertions that hold.
  const script = `#!/bin/sh
output=$(${runner} ${task.tests} 2>&1) || { printf '%s\\n' "$output" | grep -v -e '^ok ' -e '^# ' | head -n 60; exit 1; }
exec ${INTERPRETERS[language]} '${join(__dirname, `check.${language}`)}' '${hidden}'
`;
  const bin = folderWith({ [CHECK_COMMAND]: script });
  chmodSync(join(bin, CHECK_COMMAND), 0o755);
  const tools = withTools(base);
  const env = { ...tools, PATH: [bin, tools.PATH].join(delimiter) };
  return {
    env,
    async judge(changes) {
      const cwd = await unpack(task, scratch());
      for (const [path, text] of Object.entries(changes).filter(([own]) => !/(^|\/)tests?\//.test(own))) {
        if (text === null) rmSync(join(cwd, path));
        else writeInto(cwd, path, text);
      }
      return execute([CHECK_COMMAND], { cwd, env, seconds: 120 });
    },
  };
}

function writeInto(folder: string, path: string, text: string): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}
