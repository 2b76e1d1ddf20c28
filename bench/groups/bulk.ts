// Times the commands that handle many files, proposals or candidates at once.
import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { JOB, jobRepository, jobServer } from '../job';
import { copyProposal } from '../repositories';
import { atMostTimes, duration, judged, type Group, type Row } from '../rows';
import { scriptedChat, searchReplace } from '../scripted';
import { linesOf } from '../support/execute';
import { type Files, Repository } from '../support/workspace';
import { interleave, type Subject } from '../timing';

async function takeRow(runs: number): Promise<Row> {
  const files = (first: string, last: string): Files =>
    Object.fromEntries(
      Array.from({ length: 200 }, (_, at) => [`src/f${at}.txt`, `${first} ${at}\n${'middle\n'.repeat(20)}${last}\n`]),
    );
  const repository = await Repository.create(files('first', 'last'));
  await repository.git('agent', 'list');
  const reply = Object.entries(files('first', 'theirs')).map(([path, text]) => `${path}\n\`\`\`\n${text}\`\`\`\n`);
  await repository.pipe(reply.join('\n'), 'agent', 'ruck', '--from', '-');
  await repository.git('agent', 'atom', '--branch', 'theirs');
  for (const [path, text] of Object.entries(files('ours', 'last'))) writeFileSync(join(repository.cwd, path), text);
  await repository.git('commit', '--quiet', '--all', '--message=Ours');
  const subject = (...args: string[]): Subject => ({
    command: ['git', ...args, 'theirs'],
    place: repository,
    prepare: () => repository.git('reset', '--quiet', '--hard'),
    verify: () =>
      Object.entries(files('ours', 'theirs')).forEach(([path, text]) => assert.equal(repository.read(path), text)),
  });
  const { ours, git } = await interleave({ ours: subject('agent', 'take'), git: subject('cherry-pick', '-n') }, runs);
  return atMostTimes('`take` of 200 files that need a merge, against `git cherry-pick -n`', 5, ours, git);
}

async function pruneRow(runs: number): Promise<Row> {
  const repository = await jobRepository();
  const { url } = await jobServer();
  const subject = (command: string): Subject => ({
    command: ['sh', '-c', command],
    place: repository,
    async prepare() {
      const original = await repository.git('agent', 'run', '--url', url, JOB.instruction, JOB.path);
      await copyProposal(repository, original.trim(), 499);
    },
    verify: async (stdout) => assert.deepEqual([linesOf(stdout).length, await repository.branches()], [500, []]),
  });
  const plain = subject('git branch -D $(git branch --format="%(refname:short)" --list "2*")');
  const { ours, git } = await interleave({ ours: subject('git agent prune --all'), git: plain }, runs);
  return atMostTimes('`prune` of 500 proposals, against `git branch -D`', 2, ours, git);
}

const FURTHER = 40;

/** A whole repair round counts: the request to a server that answers at once, the gates, and the check's sandbox. */
async function checkRow(runs: number): Promise<Row> {
  const repository = await Repository.create({
    'package.json': '{}\n',
    '.gitignore': 'node_modules\n',
    'src/count.txt': 'step 0\n',
  });
  for (let at = 0; at < 4000; at++) {
    const folder = join(repository.cwd, 'node_modules', `package${at % 200}`, `part${at % 3}`);
    mkdirSync(folder, { recursive: true });
    appendFileSync(join(folder, `file${at}.js`), `exports.value = ${at};\n`.repeat(100));
  }
  let step = 0;
  const { url } = await scriptedChat(() => searchReplace('src/count.txt', `step ${step}`, `step ${++step}`));
  const checkFor = (last: number): string => `test -d node_modules/package7 && grep -qx 'step ${last}' src/count.txt`;
  const rounds = (count: number): Subject => ({
    command: [
      'git',
      'agent',
      'run',
      '--json',
      '--url',
      url,
      '--context=200000',
      `--retries=${count}`,
      `--check=${checkFor(count)}`,
      'Count the step',
      'src',
    ],
    place: repository,
    prepare: async () => (step = 0),
    verify: (stdout) => assert.match(stdout, new RegExp(`"status":"passed".*"requests":${count}\\b`)),
  });
  const alone: Subject = { command: ['sh', '-c', checkFor(0)], place: repository, verify: () => undefined };
  const { few, many, command } = await interleave({ few: rounds(2), many: rounds(2 + FURTHER), command: alone }, runs);
  const seconds = (many.seconds - few.seconds) / FURTHER - command.seconds;
  const measure = 'a further candidate beyond its check command, with 4,000 files in `node_modules`';
  return judged(measure, 'at most 50 ms', duration(seconds), seconds <= 0.05);
}

export const bulk: Group = async ({ runs = 5 }) => [await takeRow(runs), await pruneRow(runs), await checkRow(runs)];
