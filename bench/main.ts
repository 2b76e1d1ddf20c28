import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { eachParallel, eachScale } from './groups/each';
import { edits } from './groups/edits';
import { bulk } from './groups/bulk';
import { engine } from './groups/engine';
import { evidence } from './groups/evidence';
import { find } from './groups/find';
import { growth } from './groups/growth';
import { peers } from './groups/peers';
import { proposals, startup } from './groups/reading';
import { rename } from './groups/rename';
import { run } from './groups/run';
import { scale } from './groups/scale';
import { size } from './groups/size';
import type { Row } from './rows';
import { isolatedPeer, NAMESPACE_HELP } from './support/peers';
import { choose, markdownTable, runTool, wholeNumber } from './support/tool';

const GROUPS = {
  startup,
  run,
  peers,
  scale,
  find,
  evidence,
  rename,
  proposals,
  edits,
  growth,
  bulk,
  engine,
  each: eachParallel,
  'each-scale': eachScale,
  size,
};

const HELP = `usage: npm run bench -- [OPTION...] [GROUP...]

Times this checkout's build against a scripted loopback server, and prints a Markdown table of targets
and figures. A time is the median of runs interleaved with what it is compared to, and every run's
result is verified. Memory is the peak of the largest process, by GNU time; 1 MB is 1,000,000 bytes.
Exits 1 when a command fails or gives a wrong result, but not for a missed target.

Groups (default: all), with their timed rounds:
  startup     21  pile, ruck, repo and list in a 1,000-file repository
  run         21  run on one line of a 200-line file: time, memory and request size
  peers        5  the same job by aider, which commits it, and by Codex CLI, which does not
  scale       11  run and list FILTER at 100,000 files
  find         7  find at 5,000 and at 100,000 files
  evidence     7  what the gates that search the repository add to review, at 5,000 and at 100,000 files
  rename       7  rename at 5,000 files, with no language server
  proposals   11  repo with 2,000 proposals
  edits        7  ruck --from with 100 edits on 50,000 lines, and at half and twice that
  growth       3  three hard kinds of reply, with 2,000 and with 8,000 edits
  bulk         5  take of 200 files, prune of 500 proposals, and a further candidate for a check
  engine       1  the embedded engine's drafting and caches, with a real model
  each         3  each on 400 files, against a server that takes 0.4 s a reply
  each-scale   3  each on 1,000 and on 10,000 files
  size            the package, packed and installed

Options:
  --runs N      timed rounds, for every group
  --million     in scale, also run at 1,000,000 files
  --model FILE  the absolute path of a GGUF model for engine, after git agent setup local; else skipped
  --aider PATH  aider's executable (PyPI aider-chat); default $AIDER_BIN, else skipped
  --codex PATH  Codex CLI's executable (npm @openai/codex); default $CODEX_BIN, else skipped

${NAMESPACE_HELP}`;

function describeMachine(): string {
  const git = execFileSync('git', ['--version'], { encoding: 'utf8' }).trim();
  const load = loadavg()[0]?.toFixed(2);
  return `${availableParallelism()} × ${cpus()[0]?.model}, load ${load} at the start; Node ${process.version}; ${git}`;
}

runTool(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: 'string' },
      model: { type: 'string' },
      million: { type: 'boolean', default: false },
      aider: { type: 'string', default: process.env.AIDER_BIN },
      codex: { type: 'string', default: process.env.CODEX_BIN },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(HELP);
  const groups = choose('group', GROUPS, positionals.length > 0 ? positionals : Object.keys(GROUPS));
  const options = { ...values, runs: values.runs === undefined ? undefined : wholeNumber('runs', values.runs) };
  if (groups.some(([, group]) => group === peers)) {
    for (const path of [values.aider, values.codex]) if (path) isolatedPeer(path);
  }

  const machine = describeMachine();
  const rows: Row[] = [];
  for (const [name, group] of groups) {
    console.error(`measuring ${name}`);
    try {
      rows.push(...(await group(options)));
    } catch (error) {
      console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
      rows.push({ measure: name, target: '', measured: 'see the error above', verdict: 'failed' });
      process.exitCode = 1;
    }
  }
  const cells = rows.map(({ measure, target, measured, verdict }) => [measure, target, measured, verdict]);
  console.log(`${machine}\n\n${markdownTable(['Measure', 'Target', 'Measured', 'Verdict'], cells)}`);
});
