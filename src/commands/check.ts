import { summarizeCheck } from '../core/check/result';
import { EMPTY_REPORT } from '../core/evaluate/report';
import { checkRange } from '../flows/evaluate/check';
import { notesFor, unmarked, verdictOf } from '../core/proposal/proposal';
import { checkFailure } from '../flows/generate/failures';
import { findProposal } from '../flows/proposal/proposals';
import { defineCommand } from './define';
import { CHECK_SETTINGS } from './shared';

export const check = defineCommand({
  name: 'check',
  summary: 'Run your tests on a proposal',
  usage: ['[--check CMD] [PROPOSAL]'],
  description: [
    "Runs agent.checkSetup and then agent.check through sh, in a throw-away checkout outside the repository, and records the result. If the check passes it prints the proposal's name; if not, it shows the output and exits with 6. The default is the newest proposal that was neither refused nor failed.",
    'The checkout gets a copy of your node_modules, and Python imports from it ahead of an editable install. It has no .git, and the model key is not in its environment.',
    'This runs code that a model wrote, with your rights. docs/checks.md shows how to wrap it in a sandbox.',
  ],
  arity: [0, 1],
  options: {},
  settings: CHECK_SETTINGS,
  needs: ['read', 'verify'],
  json: '{branch, commit, status: "passed", report, output}',
  examples: [['git agent check --check "npm test"', 'Test the newest proposal.']],
  run: async (fx, { args: [name] }) => {
    const proposal = await findProposal(fx, name);
    const { branch, commit } = proposal;
    const result = await checkRange(fx, proposal);
    const report = { ...(fx.read.report(commit) ?? EMPTY_REPORT), check: summarizeCheck(result) };
    await fx.verify.record(proposal, notesFor(verdictOf(report), commit, unmarked(proposal)), report);
    if (!result.passed) throw checkFailure(result, branch);
    fx.ui.note('the check passed');
    return { text: `${branch}\n`, json: { branch, commit, status: 'passed', report, output: result.output } };
  },
});
