// The `each` command: one instruction, and a request for every file.
import { pathsOf } from '../core/task/changes';
import { AgentError } from '../core/errors';
import { estimateTokens } from '../core/model/exchange';
import { parseShard } from '../core/session/job';
import { shownText } from '../core/view/extent';
import { byPath } from '../core/text/paths';
import { shellWord, showPath } from '../core/text/quoting';
import { describeUsage } from '../core/model/usage';
import { plural } from '../core/text/wording';
import type { Can } from '../effects';
import { loadPromptConfig, type PromptConfig } from '../flows/task/prompt-config';
import { requestFor } from '../flows/task/request';
import { GATE_NEEDS } from '../flows/evaluate/gate';
import { checkFailure, findingsFailure } from '../flows/generate/failures';
import { formatReport, hasFailed } from '../core/evaluate/report';
import { Meter } from '../flows/generate/converse';
import { Dialogue } from '../flows/generate/dialogue';
import { runJob, type JobResult } from '../flows/strategies/each/job';
import { pieceCharsFor, piecesIn } from '../flows/strategies/each/pieces';
import { selectFiles, type EachOptions } from '../flows/strategies/each/plan';
import { defaultBranch } from '../flows/proposal/publish';
import { readUserInput } from '../flows/task/input';
import type { UserInput } from '../core/task/task';
import { defineCommand, type CommandResult } from './define';
import {
  ATTACH,
  BRANCH,
  BRANCH_SETTINGS,
  CHECK_SETTINGS,
  fileList,
  MESSAGE,
  messageGiven,
  MODEL_SETTINGS,
  PART_HELP,
  USAGE_JSON,
  WITH,
  type ListFlags,
} from './shared';

async function estimate(
  fx: Can<'read' | 'syntax' | 'journal'>,
  order: EachOptions,
  promptConfig: PromptConfig,
  words: UserInput,
  flags: ListFlags,
): Promise<CommandResult> {
  const { files, context, parts } = await selectFiles(fx, promptConfig.scope, order);
  const { system, user } = new Dialogue(
    await requestFor(promptConfig, { ...words, scope: promptConfig.scope }, { head: null, files: context }),
  ).prompt();
  let [requests, promptTokens] = [0, 0];
  for (const { path, bytes } of files) {
    const ranges = parts.find((part) => part.path === path)?.ranges;
    const [file] = order.inPieces || ranges ? await fx.read.load([path]) : [];
    const shown = file && !file.fault ? { ...file, ranges, readOnly: false } : undefined;
    const count =
      shown && order.inPieces ? (await piecesIn(fx, shown, pieceCharsFor(promptConfig.settings.context))).length : 1;
    const tokens = estimateTokens({
      length: count * (system.length + user.length + path.length) + (shown ? shownText(shown).length : bytes),
    });
    fx.ui.record({ path, status: 'planned', promptTokens: tokens });
    [requests, promptTokens] = [requests + count, promptTokens + tokens];
  }
  fx.ui.note(`${plural(requests, 'request')}, about ${promptTokens} tokens in`);
  return { text: fileList(pathsOf(files), flags), json: { files: pathsOf(files), promptTokens } };
}

function partialFailure({ failures }: JobResult, branch: string): AgentError | undefined {
  if (failures.length === 0) return undefined;
  const lines = failures
    .toSorted((a, b) => byPath(a.path, b.path))
    .map(({ path, error }) => `${showPath(path)}: ${error.message.replaceAll('\n', '\n  ')}`);
  return new AgentError('partial', [`${plural(failures.length, 'file')} failed`, ...lines].join('\n'), [
    `to ask again for those alone, run the same command with --branch ${shellWord(branch)}`,
  ]);
}

function jobFailure(result: JobResult, branch: string): AgentError | undefined {
  const { report, check } = result;
  if (report.findings.length > 0) return findingsFailure(report.findings, [`the branch ${branch} is kept, as [FAIL]`]);
  const partial = partialFailure(result, branch);
  if (check?.passed !== false) return partial;
  const failure = checkFailure(check, branch);
  return partial ? new AgentError('partial', `${failure.message}\n${partial.message}`, partial.hints) : failure;
}

export const each = defineCommand({
  name: 'each',
  summary: 'Apply one instruction to many files, one request each',
  usage: ['TEXT [PATH...]'],
  description: [
    "Makes one branch with a commit for each changed file, in path order, and prints its name. A request may write only its own file. Without PATH it takes the pile's writable files, and the read-only ones as context. Where no file needs a change there is no branch and no output.",
    `${PART_HELP} With --parts there is a request for each definition, or group of small ones, so a file may be of any size. Where some of them fail, the others land.`,
    'A file that fails is left out and listed, the rest lands, and the exit code is 6. If the server is down or refuses the key, it stops early. Each reply is stored as it arrives: the same command with the same --branch asks only for what is missing.',
    "A check with {} runs for each file, with that file's change alone and its path as the argument, and again for each file on the whole branch. A check without {} runs once, on the whole branch. A branch that fails is kept as [FAIL], and the exit code is 6.",
  ],
  arity: [1, Infinity],
  options: {
    parts: { describe: 'Make a request for each definition of a file; still one commit a file' },
    m: MESSAGE,
    with: WITH,
    attach: ATTACH,
    grep: { value: 'PATTERN', describe: 'Only files whose content matches this extended regular expression' },
    shard: { value: 'I/N', describe: 'Only the Ith of N shards, from 1; every clone splits the files alike' },
    branch: { ...BRANCH, describe: 'Name the branch, or resume the job on it' },
    'dry-run': { describe: 'Print the files and the estimated tokens, and send nothing' },
    'name-only': { describe: 'With --dry-run, print bare paths, one a line' },
    z: { describe: 'With --dry-run, print bare paths, each ended by NUL' },
  },
  settings: ['jobs', ...CHECK_SETTINGS, 'formatter', 'describe', ...MODEL_SETTINGS, ...BRANCH_SETTINGS],
  needs: [...GATE_NEEDS, 'input', 'state', 'template', 'post', 'journal', 'save', 'verify'],
  proposes: true,
  json: `A line for each file, {path, status, error?, resumed?}, where status is changed, unchanged or failed. Then {branch, commit, base, files, report, failed, requests, error?, ${USAGE_JSON}}. With --dry-run, {path, status: "planned", promptTokens} and then {files, promptTokens}.`,
  examples: [
    ['git agent each --parts "Add Haddock" src/Big.hs', 'Work through a file that is larger than the window.'],
    ['git agent each --branch docs --jobs 8 "Add doc comments" src', 'Document every file; run it again to resume.'],
    [
      "git agent each --grep oldApi --check 'node --check {}' \"Use newApi\" '*.js'",
      'Migrate the files that need it, and check each.',
    ],
  ],
  run: async (fx, { args: [text, ...paths], flags, settings }) => {
    const shard = parseShard(flags.shard);
    const words = await readUserInput(fx, text, flags.attach);
    const pile = paths.length === 0 ? (await fx.state.load()).pile : [];
    const order = {
      instruction: words.instruction,
      paths,
      pile,
      context: flags.with,
      grep: flags.grep,
      shard,
      inPieces: flags.parts,
    };
    const promptConfig = await loadPromptConfig(flags['dry-run'] ? { ...fx, post: undefined } : fx, settings);
    if (flags['dry-run']) return estimate(fx, order, promptConfig, words, flags);

    const meter = new Meter();
    const name = flags.branch ?? defaultBranch(settings);
    const started = Date.now();
    const result = await runJob(fx, order, { promptConfig, words, meter, message: messageGiven(flags.m) }, name);
    const { failures, branch, commit, base, files, report } = result;
    const { usage, requests } = meter.report((Date.now() - started) / 1000);
    fx.ui.note(`${plural(files.length, 'file')} changed; ${plural(requests, 'request')}, ${describeUsage(usage)}`);
    if (branch) formatReport({ ...report, findings: [] }).forEach(fx.ui.note);
    const failure = jobFailure(result, name);
    return {
      text: branch && !hasFailed(report) ? `${branch}\n` : '',
      json: {
        branch,
        commit,
        base,
        files,
        report,
        failed: pathsOf(failures).sort(byPath),
        usage,
        requests,
        error: failure && { kind: failure.kind, message: failure.message },
      },
      failure,
      proposal: branch ?? undefined,
    };
  },
});
