// What the public sets share.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type * as z from 'zod/mini';
import { execute, linesOf, type Environment } from '../../bench/support/execute';
import { folderWith, Repository, type Files } from '../../bench/support/workspace';
import type { Task, Workspace } from '../task';

const TEST_SECONDS = 60;

export const readJsonLines = <T>(file: string, schema: z.ZodMiniType<T>): T[] =>
  linesOf(readFileSync(file, 'utf8')).map((line) => schema.parse(JSON.parse(line)));

const hashOf = (name: string): string => createHash('sha1').update(name).digest('hex');

/** In an order that nobody chose, so that the first N are a fair sample. */
export const shuffled = <T extends Pick<Task, 'name'>>(tasks: readonly T[]): T[] =>
  tasks.toSorted((a, b) => hashOf(a.name).localeCompare(hashOf(b.name)));

/** The last fifth is for tuning. */
export const shuffledAndSplit = (tasks: readonly Omit<Task, 'half'>[]): Task[] =>
  shuffled(tasks).map((task, index) => ({ ...task, half: index < tasks.length * 0.8 ? 'held-out' : 'tune' }));

export const passes = async (command: string, cwd: string, env: Environment): Promise<boolean> =>
  (await execute(['sh', '-c', command], { cwd, env, seconds: TEST_SECONDS })).code === 0;

/** A task of a few files. It is judged by `command`, with the `tests` laid over the changed files. */
export const smallWorkspace =
  (files: Files, tests: Files, command: string) =>
  async (env: Environment): Promise<Workspace> => ({
    repository: await Repository.create(files, env),
    isSolved(changes) {
      const texts = Object.entries({ ...files, ...changes, ...tests });
      const kept = texts.flatMap(([path, text]) => (text === null ? [] : [[path, text] as const]));
      return passes(command, folderWith(Object.fromEntries(kept)), env);
    },
  });
