import { repository } from '../__tests__/helpers/sandbox';
import { scanReply } from '../src/core/reply/read/scan';
import { Shown } from '../src/core/reply/shown';
import { BACKENDS, GREETING, RENAME, type Running, say } from './backends';

const FINISHED = 20;
const MOST_REQUESTS = 100;
const FLAGS = ['--retries', '0', '--max-tokens', '100', '--temperature', '0.8'];

let backend: Running;
beforeAll(async () => {
  backend = await BACKENDS['llama-server']();
});
afterAll(() => backend?.stop());

/** Whether each block names a file and a change, whatever the change is worth. */
function parses(reply: string): boolean {
  const { blocks } = scanReply(reply, new Shown(new Map(Object.entries(GREETING))));
  if (blocks.length === 0) return reply.trim() === 'NO CHANGES';
  return blocks.every(({ kind }) => kind !== 'refusal' && kind !== 'unnamed');
}

async function sample(constrain: boolean): Promise<{ finished: number; parsed: number }> {
  const repo = repository(GREETING, { env: { ...backend.env, GIT_AGENT_CONSTRAIN: `${constrain}` } });
  await repo.ok('list');
  const counts = { cutOff: 0, finished: 0, parsed: 0, noChange: 0, ruck: 0 };
  while (counts.finished < FINISHED && counts.finished + counts.cutOff < MOST_REQUESTS) {
    const { code, stdout, stderr } = await repo.agent('send', RENAME, ...FLAGS);
    if (![0, 1, 4].includes(code)) throw new Error(stderr);
    if (stderr.includes('cut off at the token limit')) {
      counts.cutOff++;
      continue;
    }
    counts.finished++;
    if (parses(stdout)) counts.parsed++;
    else if (constrain) say(`not parsed:\n${stdout}${stderr}`);
    if (code === 0) counts.ruck++;
    if (code === 1) counts.noChange++;
  }
  say(`${constrain ? 'with' : 'without'} a grammar: ${JSON.stringify(counts)}`);
  return counts;
}

test('every finished reply parses under the grammar', async () => {
  const constrained = await sample(true);
  await sample(false);
  expect(constrained).toMatchObject({ finished: FINISHED, parsed: FINISHED });
});
