import { notesFor, unmarked, verdictOf } from '../core/proposal';
import { checkFailure } from '../flows/failures';
import { changesOf, findProposal } from '../flows/proposals';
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
  json: '{branch, commit, status: "passed", output}',
  examples: [['git agent check --check "npm test"', 'Test the newest proposal.']],
  run: async (fx, { args: [name] }) => {
    const proposal = await findProposal(fx, name);
    const { branch, commit } = proposal;
    const paths = (await changesOf(fx, proposal)).map(({ path }) => path);
    const progress = fx.ui.progress(`checking ${branch}`);
    const result = await fx.verify.check(commit, paths).finally(progress.stop);
    await fx.verify.record(branch, notesFor(verdictOf(result), commit, unmarked(proposal)));
    if (!result.passed) throw checkFailure(result, branch);
    fx.ui.note('the check passed');
    return { text: `${branch}\n`, json: { branch, commit, status: 'passed', output: result.output } };
  },
});
