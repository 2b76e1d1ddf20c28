import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command, Environment } from '../bench/support/execute';
import { AIDER_ENVIRONMENT, aiderCommand, isolatedPeer } from '../bench/support/peers';
import { choose } from '../bench/support/tool';
import type { Repository } from '../bench/support/workspace';
import { FORMATS } from '../src/core/settings';
import { CHECK_COMMAND } from './checker';
import type { Task } from './task';

export interface Contender {
  env?: Environment;
  /** Exit codes that report on the task. Any other means that the contender was not run properly. */
  exitCodes: readonly number[];
  command(task: Task, url: string, model: string): Command;
  /** The text of one file in the contender's last version; empty if it is gone. */
  result(repository: Repository, path: string): Promise<string>;
}

interface Setup {
  rounds: number;
  aider?: string;
}

/** The first reply and its three "reflections"; it has no option for this. */
const AIDER_MAX_ROUNDS = 4;

function ours(format: string, constrain: boolean, { rounds }: Setup): Contender {
  return {
    exitCodes: [0, 1, 3, 4, 5, 6],
    command: ({ instruction, editable, readOnly }, url, model) => [
      'git',
      ...['agent', 'run', '--json', instruction, ...Object.keys(editable)],
      ...Object.keys(readOnly).map((path) => `--with=${path}`),
      ...[`--url=${url}`, `--model=${model}`, '--dir=.', `--format=${format}`],
      ...[constrain ? '--constrain' : '--no-constrain', `--check=${CHECK_COMMAND}`, `--retries=${rounds - 1}`],
    ],
    async result(repository, path) {
      // Not from stdout, which names no branch when the check failed.
      const branch = (await repository.branches()).at(-1) ?? 'main';
      return (await repository.git('ls-tree', branch, path)) ? repository.show(branch, path) : '';
    },
  };
}

function aider(format: string, { rounds, aider: path }: Setup): Contender {
  if (!path) throw new Error('aider needs --aider PATH');
  if (rounds > AIDER_MAX_ROUNDS) throw new Error(`aider cannot be given more than ${AIDER_MAX_ROUNDS} rounds`);
  isolatedPeer(path);
  return {
    env: AIDER_ENVIRONMENT,
    exitCodes: [0],
    command: ({ instruction, editable, readOnly }, url, model) =>
      aiderCommand(path, url, model, [
        ...[`--edit-format=${format}`, '--auto-test', `--test-cmd=${CHECK_COMMAND}`],
        // Commit messages and summaries would use up its rounds.
        ...['--no-auto-commits', '--max-chat-history-tokens=1000000'],
        ...Object.keys(readOnly).map((file) => `--read=${file}`),
        ...[`--message=${instruction}`, ...Object.keys(editable)],
      ]),
    result: async (repository, file) => (existsSync(join(repository.cwd, file)) ? repository.read(file) : ''),
  };
}

type Maker = (setup: Setup) => Contender;

const MAKERS: Record<string, Maker> = {
  ...Object.fromEntries(
    FORMATS.flatMap((format): [string, Maker][] => [
      [format, (setup) => ours(format, true, setup)],
      [`${format}-free`, (setup) => ours(format, false, setup)],
    ]),
  ),
  aider: (setup) => aider('whole', setup),
  'aider-diff': (setup) => aider('diff', setup),
};

export const contendersNamed = (names: readonly string[], setup: Setup): [string, Contender][] =>
  choose('contender', MAKERS, names).map(([name, make]) => [name, make(setup)]);
