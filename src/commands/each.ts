import { pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import { estimateTokens } from '../core/exchange';
import { parseShard } from '../core/job';
import { byPath } from '../core/paths';
import { shellWord, showPath } from '../core/quoting';
import { describeUsage, plural } from '../core/wording';
import type { Can } from '../effects';
import { defaultBranch } from '../flows/commit';
import { Meter } from '../flows/converse';
import type { Job } from '../flows/each/file';
import { runJob, type Report } from '../flows/each/job';
import { selectFiles, type Order } from '../flows/each/plan';
import { firstRound, promptFor, readWords } from '../flows/request';
import { defineCommand, type Outcome } from './define';
import {
  ATTACH,
  BRANCH,
  BRANCH_SETTINGS,
  CHECK_SETTINGS,
  fileList,
  MODEL_SETTINGS,
  USAGE_JSON,
  WITH,
  type ListFlags,
} from './shared';

async function estimate(
  fx: Can<'read' | 'journal'>,
  order: Order,
  shared: Job['shared'],
  flags: ListFlags,
): Promise<Outcome> {
  const { files, context } = await selectFiles(fx, shared.scope, order);
  const request = { ...shared, view: { head: null, files: context } };
  const { system, user } = promptFor(request, firstRound(request));
  let promptTokens = 0;
  for (const { path, bytes } of files) {
    const tokens = estimateTokens({ length: system.length + user.length + path.length + bytes });
    fx.ui.record({ path, status: 'planned', promptTokens: tokens });
    promptTokens += tokens;
  }
  fx.ui.note(`${plural(files.length, 'request')}, about ${promptTokens} tokens in`);
  return { text: fileList(pathsOf(files), flags), json: { files: pathsOf(files), promptTokens } };
}

function partialError({ failures }: Report, branch: string): AgentError | undefined {
  if (failures.length === 0) return undefined;
  const lines = failures
    .toSorted((a, b) => byPath(a.path, b.path))
    .map(({ path, error }) => `${showPath(path)}: ${error.message.replaceAll('\n', '\n  ')}`);
  return new AgentError('partial', [`${plural(failures.length, 'file')} failed`, ...lines].join('\n'), [
    `to ask again for those alone, run the same command with --branch ${shellWord(branch)}`,
  ]);
}

export const each = defineCommand({
  name: 'each',
  summary: 'Apply one instruction to many files, one request each',
  usage: ['TEXT [PATH...]'],
  description: [
    "Makes one branch with a commit for each changed file, in path order, and prints its name. A request may write only its own file. Without PATH it takes the pile's writable files, and the read-only ones as context. Where no file needs a change there is no branch and no output.",
    'A file that fails is left out and listed, the rest lands, and the exit code is 6. If the server is down or refuses the key, it stops early. Each reply is stored as it arrives: the same command with the same --branch asks only for what is missing.',
    "A check runs once for each file, in a checkout that holds that file's change alone. {} in the command is the file's path, passed as an argument.",
  ],
  arity: [1, Infinity],
  options: {
    with: WITH,
    attach: ATTACH,
    grep: { value: 'PATTERN', describe: 'Only files whose content matches this extended regular expression' },
    shard: { value: 'I/N', describe: 'Only the Ith of N parts, from 1; every clone splits the files alike' },
    branch: { ...BRANCH, describe: 'Name the branch, or resume the job on it' },
    'dry-run': { describe: 'Print the files and the estimated tokens, and send nothing' },
    'name-only': { describe: 'With --dry-run, print bare paths, one a line' },
    z: { describe: 'With --dry-run, print bare paths, each ended by NUL' },
  },
  settings: ['jobs', ...CHECK_SETTINGS, ...MODEL_SETTINGS, ...BRANCH_SETTINGS],
  needs: ['read', 'input', 'state', 'template', 'post', 'journal', 'save', 'verify'],
  json: `A line for each file, {path, status, error?, resumed?}, where status is changed, unchanged or failed. Then {branch, commit, base, files, failed, requests, error?, ${USAGE_JSON}}. With --dry-run, {path, status: "planned", promptTokens} and then {files, promptTokens}.`,
  examples: [
    ['git agent each --branch docs --jobs 8 "Add doc comments" src', 'Document every file; run it again to resume.'],
    [
      "git agent each --grep oldApi --check 'node --check {}' \"Use newApi\" '*.js'",
      'Migrate the files that need it, and check each.',
    ],
  ],
  run: async (fx, { args: [text, ...paths], flags, settings }) => {
    const shard = parseShard(flags.shard);
    const words = await readWords(fx, text, flags.attach);
    const pile = paths.length === 0 ? (await fx.state.load()).pile : [];
    const order = { instruction: words.instruction, paths, pile, context: flags.with, grep: flags.grep, shard };
    const shared = { ...words, settings, scope: await fx.read.scope(), templates: await fx.template.load() };
    if (flags['dry-run']) return estimate(fx, order, shared, flags);

    const meter = new Meter();
    const name = flags.branch ?? defaultBranch(settings);
    const started = Date.now();
    const report = await runJob(fx, order, shared, meter, name);
    const { failures, ...landed } = report;
    const { usage, requests } = meter.report((Date.now() - started) / 1000);
    fx.ui.note(
      `${plural(landed.files.length, 'file')} changed; ${plural(requests, 'request')}, ${describeUsage(usage)}`,
    );
    const failure = partialError(report, name);
    return {
      text: landed.branch ? `${landed.branch}\n` : '',
      json: {
        ...landed,
        failed: pathsOf(failures).sort(byPath),
        usage,
        requests,
        error: failure && { kind: failure.kind, message: failure.message },
      },
      failure,
    };
  },
});
