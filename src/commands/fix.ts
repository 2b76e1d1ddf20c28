import { describeCheck } from '../core/check-output';
import { AgentError } from '../core/errors';
import { isCheckConfiguration, isTestFile } from '../core/find/roles';
import { withPathArguments } from '../core/quoting';
import type { Read } from '../effects/read';
import type { LookUp } from '../flows/attempt';
import { announceSnapshot } from '../flows/base';
import { briefingFor, requestFor } from '../flows/briefing';
import { choose } from '../flows/choose';
import { viewByFinding } from '../flows/find/gather';
import { latelyChanged, suspectChange } from '../flows/find/suspects';
import { asChecked, checkAsItStands } from '../flows/fix';
import { partTyped } from '../flows/parts';
import { readWords, withLogsTrimmed } from '../flows/request';
import { runRequest } from '../flows/run';
import { defineCommand } from './define';
import { RUN_JSON, RUN_NEEDS, RUN_OPTIONS, RUN_SETTINGS, runOptions, runOutcome } from './proposing';
import { ATTACH, WITH } from './shared';

const GOAL = 'Fix the code so that the failing check passes';

function isPath(read: Read, word: string): boolean {
  const path = word === '' ? undefined : read.locate(word);
  return (path !== undefined && read.kindOf(path) !== undefined) || partTyped(read, word) !== undefined;
}

export const fix = defineCommand({
  name: 'fix',
  summary: 'Turn a failing check into a branch that passes it',
  usage: ['[--check CMD] [TEXT] [PATH...]'],
  description: [
    'Runs the check on your files as they are, uncommitted work included, in a throw-away checkout. If it passes there is no request, branch or output. If not, it goes on as run --find does, from the output, with TEXT as further advice. A first argument that names a file or folder is a PATH.',
    "Tests and the check's own configuration are read-only, and none may be added, unless you name them outright.",
  ],
  arity: [0, Infinity],
  options: { with: WITH, attach: ATTACH, ...RUN_OPTIONS },
  settings: ['lookups', ...RUN_SETTINGS],
  needs: RUN_NEEDS,
  json: `${RUN_JSON}. Where the check passes already, branch, commit and base are null.`,
  examples: [
    ["git agent fix --check 'npm test'", 'Make the tests pass.'],
    ['git agent fix "The limit is inclusive" src/range', 'Give advice, and confine the search.'],
  ],
  run: async (fx, { args, flags, settings }) => {
    const command = settings.check;
    if (!command)
      throw new AgentError('usage', 'fix needs a check', ["give --check CMD, or: git config agent.check 'npm test'"]);
    const [text, paths] = isPath(fx.read, args[0] ?? '') ? [undefined, args] : [args[0], args.slice(1)];
    if (withPathArguments(command) !== command && paths.length === 0)
      throw new AgentError('usage', 'the check has {} for some files, and no file has changed yet', [
        'name the files to check as PATH',
      ]);
    const advice = await readWords(fx, text, flags.attach);
    const [options, briefing, chosen] = await Promise.all([
      runOptions(fx, flags, settings),
      briefingFor(fx, settings),
      choose(fx, paths),
    ]);
    const { commit, uncommitted, check } = await checkAsItStands(fx, chosen.paths);
    if (check.passed) {
      fx.ui.note('the check passes already');
      return { text: '', json: runOutcome({ files: [], status: 'passed', patch: () => '' }, options.meter).json };
    }

    const protects = (path: string): boolean =>
      !chosen.named.has(path) && (isTestFile(path) || isCheckConfiguration(path, command));
    const log = (output: string): typeof advice.attachments => [
      ...advice.attachments,
      { path: 'check output', text: output },
    ];
    const suspects = await latelyChanged(fx, commit);
    const found = await viewByFinding(
      fx,
      briefing,
      { ...advice, attachments: log(check.output) },
      { paths, context: flags.with, protects, suspects },
    );
    const lookUp: LookUp = async (needs, view) => {
      const more = await found.lookUp(needs, view);
      return { ...more, files: await asChecked(fx, commit, more.files) };
    };
    const files = await asChecked(fx, commit, found.view.files);
    const instruction = advice.instruction ? `${GOAL}\n\n${advice.instruction}` : GOAL;
    const words = withLogsTrimmed(fx, {
      instruction,
      attachments: [...log(describeCheck(check)), ...suspectChange(suspects, files)],
    });
    const request = await requestFor(briefing, words, { head: commit, files });
    const scope = { ...request.scope, isProtected: protects };
    const result = await runRequest(
      fx,
      { ...request, scope, diagnoses: true },
      { ...options, lookUp, insistAfter: 'any', alsoChecked: chosen.paths },
    );
    if (result.branch) announceSnapshot(fx, uncommitted);
    return runOutcome(result, options.meter);
  },
});
