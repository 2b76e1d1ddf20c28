// The `fix` command.
import { AgentError } from '../core/errors';
import { takesPaths } from '../core/check/command';
import { formatReport } from '../core/evaluate/report';
import type { Read } from '../effects/read';
import { proposeFix } from '../flows/strategies/fix';
import { readUserInput } from '../flows/task/input';
import { loadPromptConfig } from '../flows/task/prompt-config';
import { partTyped } from '../flows/view/parts';
import { defineCommand } from './define';
import {
  RUN_JSON,
  RUN_NEEDS,
  RUN_OPTIONS,
  RUN_SETTINGS,
  proposalJson,
  proposalResult,
  proposeOptions,
} from './proposing';
import { ATTACH, WITH } from './shared';

function isPath(read: Read, word: string): boolean {
  const path = word === '' ? undefined : read.locate(word);
  return (path !== undefined && read.kindOf(path) !== undefined) || partTyped(read, word) !== undefined;
}

export const fix = defineCommand({
  name: 'fix',
  summary: 'Turn a failing check into a branch that passes it',
  usage: ['[--check CMD] [TEXT] [PATH...]'],
  description: [
    'Runs the check on your files as they are, uncommitted work included, in a throw-away checkout. If it passes there is no request, branch or output. If not, it finds the fault from the output and from what the failing tests run, and searches for a change that passes: from the model, with TEXT as further advice, by undoing a hunk of your latest change, and from one-step templates. The errors of a linter or compiler are worked through as a list. The search ends when nothing new comes, or after --budget seconds. A first argument that names a file or folder is a PATH.',
    "Tests and the check's own configuration are read-only, and none may be added, unless you name them outright.",
  ],
  arity: [0, Infinity],
  options: { with: WITH, attach: ATTACH, ...RUN_OPTIONS },
  settings: ['budget', 'lookups', ...RUN_SETTINGS],
  needs: RUN_NEEDS,
  proposes: true,
  json: `${RUN_JSON}. report.origin says how a passing change was found. Where the check passes already, branch, commit and base are null.`,
  examples: [
    ["git agent fix --check 'npm test'", 'Make the tests pass.'],
    ["git agent fix --budget 120 --check 'ruff check'", 'Mend what a linter reports, for two minutes at most.'],
    ['git agent fix "The limit is inclusive" src/range', 'Give advice, and confine the search.'],
  ],
  run: async (fx, { args, flags, settings }) => {
    const command = settings.check;
    if (!command)
      throw new AgentError('usage', 'fix needs a check', ["give --check CMD, or: git config agent.check 'npm test'"]);
    const [text, paths] = isPath(fx.read, args[0] ?? '') ? [undefined, args] : [args[0], args.slice(1)];
    if (takesPaths(command) && paths.length === 0)
      throw new AgentError('usage', 'the check has {} for some files, and no file has changed yet', [
        'name the files to check as PATH',
      ]);
    const advice = await readUserInput(fx, text, flags.attach);
    const [options, config] = await Promise.all([proposeOptions(fx, flags, settings), loadPromptConfig(fx, settings)]);
    const proposed = await proposeFix(fx, config, { command, advice, paths, context: flags.with }, options);
    if (proposed.files.length > 0) return proposalResult(fx, proposed, options.meter);
    formatReport(proposed.report).forEach(fx.ui.note);
    fx.ui.note('the check passes already');
    return { text: '', json: proposalJson(proposed, options.meter) };
  },
});
