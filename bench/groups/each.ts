import assert from 'node:assert/strict';
import { generatedRepository, moduleLine, modulePath } from '../repositories';
import { atMostTimes, type Group, judged, memoryUnder } from '../rows';
import { scriptedChat, searchReplace } from '../scripted';
import { linesOf } from '../support/execute';
import { interleave, type Subject } from '../timing';

const JOBS = 16;
const documented = (index: number): string => `${moduleLine(index)} // The number ${index}.`;

function replyTo(body: string): string {
  const index = Number(/export const value(\d+) =/.exec(body)?.[1]);
  return searchReplace(modulePath(index), moduleLine(index), documented(index));
}

async function eachSubject(files: number, delaySeconds: number): Promise<Subject> {
  const { url } = await scriptedChat(replyTo, delaySeconds);
  const repository = await generatedRepository(files);
  const expected = Array.from({ length: files }, (_, index) => `${modulePath(index)}:${documented(index)}`).sort();
  let run = 0;
  return {
    command: ['git', 'agent', 'each', 'Document the constant', 'src', '--jobs', String(JOBS), '--url', url],
    place: repository,
    weigh: true,
    // On a new base, no run can reuse the stored replies or the commits of the one before.
    prepare: () => repository.git('commit', '--allow-empty', `--message=Run ${++run}`),
    verify: async (stdout) => {
      const branch = stdout.trim();
      assert.equal(Number(await repository.git('rev-list', '--count', `main..${branch}`)), files);
      const found = linesOf((await repository.git('grep', '-e', '', branch)).replaceAll(`${branch}:`, ''));
      assert.deepEqual(found.sort(), expected);
    },
  };
}

export const eachParallel: Group = async ({ runs = 3 }) => {
  const [files, delay] = [400, 0.4];
  const { each } = await interleave({ each: await eachSubject(files, delay) }, runs, 0);
  const measure = `\`each\`, ${files} files at ${delay} s with ${JOBS} jobs, against the server's limit`;
  return [atMostTimes(measure, 1.15, each, { seconds: (files * delay) / JOBS })];
};

export const eachScale: Group = async ({ runs = 3 }) => {
  const { few, many } = await interleave(
    { few: await eachSubject(1000, 0), many: await eachSubject(10_000, 0) },
    runs,
    0,
  );
  const [fewMs, manyMs] = [few.seconds, many.seconds / 10];
  return [
    judged(
      '`each`, time per file at 10,000 files, against 1,000',
      'at most 1.3×',
      `${(manyMs / fewMs).toFixed(2)}× (${manyMs.toFixed(2)} ms / ${fewMs.toFixed(2)} ms)`,
      manyMs <= 1.3 * fewMs,
    ),
    memoryUnder('`each` at 10,000 files, peak memory', 250, many),
  ];
};
