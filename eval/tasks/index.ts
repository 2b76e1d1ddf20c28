// Our own model-written tasks in published packages, which have large files and real test suites.
import { Repository } from '../../bench/support/workspace';
import type { Task, TaskSet } from '../task';
import { CHECK_COMMAND, checkerFor } from './checker';
import { namedFiles, type PackageTask } from './definition';
import { HELD_OUT } from './held-out';
import { TUNE } from './tune';
import { unpack } from './unpack';
import { referenceOf } from './verify';

export const PACKAGE_TASKS: readonly PackageTask[] = [
  ...TUNE.map((task): PackageTask => ({ ...task, half: 'tune' })),
  ...HELD_OUT.map((task): PackageTask => ({ ...task, half: 'held-out' })),
];

const asTask = (task: PackageTask): Task => ({
  name: task.name,
  half: task.half,
  instruction: task.instruction,
  paths: namedFiles(task),
  finds: true,
  check: CHECK_COMMAND,
  async prepare(base) {
    const { env, judge } = checkerFor(task, base);
    const repository = await Repository.create(undefined, env);
    await unpack(task, repository.cwd);
    await repository.git('add', '--all');
    await repository.git('commit', '--quiet', '--message=Start');
    const isSolved = async (changes: Parameters<typeof judge>[0]): Promise<boolean> =>
      (await judge(changes)).code === 0;
    return { repository, isSolved, reference: await referenceOf(task) };
  },
});

export const packages: TaskSet = {
  terms: { rounds: 3, maxTokens: 4096, temperature: 0, seconds: 480 },
  load: () => PACKAGE_TASKS.map(asTask),
};
