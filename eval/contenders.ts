// The programs that are given the tasks.
import { join } from 'node:path';
import type { Command, Environment } from '../bench/support/execute';
import { AIDER_ENVIRONMENT, aiderCommand, isolatedPeer } from '../bench/support/peers';
import { choose } from '../bench/support/tool';
import { folderWith, PROJECT, type Repository } from '../bench/support/workspace';
import { mostRepairs } from '../src/core/generate/repairs';
import type { Terms } from './proxy';
import type { Task } from './task';

export interface Contender {
  env?: Environment;
  /** Exit codes that report on the task. Any other means that the contender was not run properly. */
  exitCodes: readonly number[];
  command(task: Task, url: string, model: string): Command;
  /** The commit or tree that it has left. */
  result(repository: Repository): Promise<string>;
}

interface Setup extends Terms {
  aider?: string;
}

const MAP_TOKENS = 1024;

/** What aider's own chat does after a failed test. Its --test flag ends without asking the model. */
const fromFailingTest = (check = ''): string[] => [
  `--load=${join(folderWith({ commands: `/test ${check}\n` }), 'commands')}`,
  "--message=What's wrong? Fix",
];

/** Where a reply mentions another file, such as the test, aider would add that file, drop the reply and ask again. */
const limitedTo = (paths: readonly string[]): string[] => [
  `--aiderignore=${join(folderWith({ ignore: ['*', ...paths.map((path) => `!${path}`)].join('\n') }), 'ignore')}`,
  ...paths,
];

const ours =
  (...flags: string[]) =>
  ({ rounds, seconds }: Setup): Contender => ({
    exitCodes: [0, 1, 3, 4, 5, 6],
    command: (task, url, model) => [
      'git',
      'agent',
      ...(task.instruction === undefined ? ['fix', `--budget=${seconds}`] : ['run']),
      ...[`--url=${url}`, `--model=${model}`, '--dir=.'],
      ...(rounds <= mostRepairs({}) ? [`--retries=${rounds - 1}`] : []),
      ...(task.check ? [`--check=${task.check}`] : []),
      ...flags,
      ...(task.instruction === undefined
        ? []
        : [...(task.finds ? ['--find'] : []), '--', task.instruction, ...task.paths]),
    ],
    // Not from stdout, which names no branch when the check failed.
    result: async (repository) => (await repository.branches()).at(-1) ?? 'main',
  });

async function workingTree(repository: Repository): Promise<string> {
  await repository.git('add', '--all', '--', '.', ':!.aider*', ':!*.pyc', ':!.pytest_cache');
  return (await repository.git('write-tree')).trim();
}

const plain = ({ seconds }: Setup): Contender => ({
  exitCodes: [0, 6],
  command: ({ instruction, check, paths }, url, model) => [
    join(PROJECT, 'node_modules', '.bin', 'tsx'),
    join(__dirname, 'plain.ts'),
    ...[`--url=${url}`, `--model=${model}`, `--seconds=${seconds}`],
    ...(instruction === undefined ? [] : [`--instruction=${instruction}`]),
    ...(check ? [`--check=${check}`] : []),
    ...paths,
  ],
  result: workingTree,
});

/** It stops after four requests, however many it is allowed, and has no option for that. */
const aider =
  (format: string) =>
  ({ aider: path }: Setup): Contender => {
    if (!path) throw new Error('aider needs --aider PATH');
    isolatedPeer(path);
    return {
      env: AIDER_ENVIRONMENT,
      exitCodes: [0, 1],
      command: (task, url, model) =>
        aiderCommand(path, url, model, [
          `--edit-format=${format}`,
          ...(task.check ? ['--auto-test', `--test-cmd=${task.check}`] : []),
          // Commit messages and summaries would use up its rounds.
          ...['--no-auto-commits', '--max-chat-history-tokens=1000000'],
          ...(task.paths.length > 0 ? limitedTo(task.paths) : [`--map-tokens=${MAP_TOKENS}`]),
          ...(task.instruction === undefined ? fromFailingTest(task.check) : [`--message=${task.instruction}`]),
        ]),
      result: workingTree,
    };
  };

export const CONTENDERS = {
  ours: ours(),
  'no-grammar': ours('--no-constrain'),
  'no-lookups': ours('--lookups=0'),
  'no-gates': ours('--no-gates'),
  tries: ours('--retries=0', '--tries=3'),
  edit: ours('--format=edit'),
  whole: ours('--format=whole'),
  plain,
  aider: aider('whole'),
  'aider-diff': aider('diff'),
};

export const contendersNamed = (names: readonly string[], setup: Setup): [string, Contender][] =>
  choose('contender', CONTENDERS, names).map(([name, make]) => [name, make(setup)]);
