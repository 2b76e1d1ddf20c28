import assert from 'node:assert/strict';
import { JOB, jobRepository } from '../job';
import { duration, type Group, judged, memoryUnder, type Row } from '../rows';
import { counted } from '../support/tool';
import { interleave, type Subject } from '../timing';

async function findIn(size: number, runs: number): Promise<Row[]> {
  const place = await jobRepository(size);
  const subject = (...args: string[]): Subject => ({
    command: ['git', ...args],
    place,
    weigh: true,
    verify: (stdout) =>
      assert.ok(stdout.split('\n', 1).join().includes(JOB.path), `git ${args[1]} did not put the file first`),
  });
  const { find, grep, start } = await interleave(
    {
      find: subject('agent', 'find', JOB.instruction),
      grep: subject('grep', '-I', '-i', '-c', '-e', 'limit100', '-e', 'retries'),
      start: subject('agent', 'pile'),
    },
    runs,
  );
  const limit = size <= 5000 ? 1 : 2 * grep.seconds + start.seconds;
  const target = size <= 5000 ? 'at most 1 s' : `at most 2 × \`git grep\` + start-up: ${duration(limit)}`;
  const measure = `\`find\` at ${counted(size)} files`;
  return [
    judged(measure, target, duration(find.seconds), find.seconds <= limit),
    memoryUnder(`${measure}, peak memory`, 250, find),
  ];
}

export const find: Group = async ({ runs = 7 }) => [...(await findIn(5000, runs)), ...(await findIn(100_000, runs))];
