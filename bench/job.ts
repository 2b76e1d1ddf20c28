import assert from 'node:assert/strict';
import { copyProposal, generatedRepository } from './repositories';
import { scriptedChat, type ScriptedServer, searchReplace } from './scripted';
import { linesOf } from './support/execute';
import type { Repository } from './support/workspace';
import type { Subject } from './timing';

const path = 'src/limits.js';
const lineAt = (index: number, value: number): string => `export const limit${index} = { retries: ${value} };`;
const lines = Array.from({ length: 200 }, (_, index) => lineAt(index, 3));
const [oldLine, newLine] = [lineAt(100, 3), lineAt(100, 5)];

/** The job that most groups time: one line changed in a 200-line file. */
export const JOB = {
  instruction: 'Give limit100 five retries',
  path,
  oldLine,
  newLine,
  before: `${lines.join('\n')}\n`,
  after: `${lines.with(100, newLine).join('\n')}\n`,
  reply: searchReplace(path, oldLine, newLine),
};

export const jobServer = (): Promise<ScriptedServer> => scriptedChat(() => JOB.reply);

export const jobRepository = (size = 1000, indexOnly = false): Promise<Repository> =>
  generatedRepository(size, { [JOB.path]: JOB.before }, indexOnly);

const runArguments = (url: string): string[] => ['agent', 'run', JOB.instruction, JOB.path, '--url', url];

/** Throws unless `branch` changes `file` to `text` and nothing else; then deletes it, so that runs start alike. */
export async function consumeProposal(
  repository: Repository,
  branch: string,
  file: string,
  text: string,
): Promise<void> {
  assert.deepEqual(linesOf(await repository.git('diff-tree', '-r', '--name-only', 'main', branch)), [file]);
  assert.ok((await repository.show(branch, file)) === text, `${branch} holds a wrong ${file}`);
  await repository.git('branch', '--delete', '--force', branch);
}

export function runSubject(repository: Repository, { url }: ScriptedServer): Subject {
  return {
    command: ['git', ...runArguments(url)],
    place: repository,
    weigh: true,
    verify: (stdout) => consumeProposal(repository, stdout.trim(), JOB.path, JOB.after),
  };
}

/** A command that must print `count` lines, each with `text` in it. */
export function listingSubject(repository: Repository, args: readonly string[], count: number, text: string): Subject {
  return {
    command: ['git', ...args],
    place: repository,
    verify: (stdout) => {
      const printed = linesOf(stdout);
      assert.equal(printed.length, count, `git ${args.join(' ')} printed ${printed.length} lines, not ${count}`);
      assert.ok(
        printed.every((line) => line.includes(text)),
        `git ${args.join(' ')} printed a line without ${text}`,
      );
    },
  };
}

/** `repo`, in a 1,000-file repository with that many proposals. */
export async function repoSubject(proposals: number): Promise<Subject> {
  const repository = await jobRepository();
  const original = await repository.git(...runArguments((await jobServer()).url));
  await copyProposal(repository, original.trim(), proposals - 1);
  return listingSubject(repository, ['agent', 'repo'], proposals, JOB.instruction);
}
