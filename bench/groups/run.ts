import assert from 'node:assert/strict';
import { JOB, jobRepository, jobServer, runSubject } from '../job';
import { atMostTimes, type Group, judged, memoryUnder } from '../rows';
import { counted } from '../support/tool';
import { bareNode, interleave } from '../timing';

const MAX_EXTRA_BYTES = 1000;

export const run: Group = async ({ runs = 21 }) => {
  const server = await jobServer();
  const { node, ours } = await interleave({ node: bareNode(), ours: runSubject(await jobRepository(), server) }, runs);
  assert.ok(server.lastRequest.includes(JSON.stringify(JOB.before.trim()).slice(1, -1)), 'the file was not sent whole');
  const extra = Buffer.byteLength(server.lastRequest) - Buffer.byteLength(JOB.before);
  return [
    atMostTimes('`run`, one line of 200 changed, against `node -e 0`', 14, ours, node),
    memoryUnder('`run`, peak memory', 100, ours),
    judged(
      '`run`, request bytes beyond the file (no grammar)',
      `at most ${counted(MAX_EXTRA_BYTES)}`,
      counted(extra),
      extra <= MAX_EXTRA_BYTES,
    ),
  ];
};
