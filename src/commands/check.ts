// The `check` command: tests an existing proposal, and records the result.
import { summarizeCheck } from '../core/check/result';
import { checkDoubts, EMPTY_REPORT, formatReport } from '../core/evaluate/report';
import { checkRange } from '../flows/evaluate/check';
import { notesFor, unmarked, verdictOf } from '../core/proposal/proposal';
import { checkFailure } from '../flows/generate/failures';
import { changesOf, findProposal } from '../flows/proposal/proposals';
import { defineCommand } from './define';
import { CHECK_SETTINGS } from './shared';

export const check = defineCommand({
  name: 'check',
  summary: 'Run your tests on a proposal',
  usage: ['[--check CMD] [PROPOSAL]'],
  description: [
    "Runs agent.checkSetup and then agent.check through sh, at the root of a throw-away copy of your working tree into which the proposal is merged as take would, and records the result. If the check passes it prints the proposal's name; if not, it shows the output and exits with 6. A command that cannot start is exit 2. The default is the newest proposal that was neither refused nor failed.",
    'The copy has your uncommitted and ignored files, your submodules and a private .git. The model key is not in its environment.',
    'This runs code that a model wrote. Where the system has a sandbox, it can write only in the copy and has no network; see agent.sandbox and agent.checkWrites. Elsewhere it runs with your rights, and the report says so.',
  ],
  arity: [0, 1],
  options: {},
  settings: CHECK_SETTINGS,
  needs: ['read', 'verify'],
  json: '{branch, commit, status, report, output}, and error too where the check failed',
  examples: [['git agent check --check "npm test"', 'Test the newest proposal.']],
  run: async (fx, { args: [name] }) => {
    const proposal = await findProposal(fx, name);
    const { branch, commit } = proposal;
    const result = await checkRange(fx, proposal);
    const stored = fx.read.report(commit) ?? EMPTY_REPORT;
    const [first] = await changesOf(fx, proposal);
    const doubts = [...stored.doubts.filter(({ gate }) => gate !== 'check'), ...checkDoubts(result, first?.path)];
    const report = { ...stored, doubts, check: summarizeCheck(result) };
    await fx.verify.record(proposal, notesFor(verdictOf(report), commit, unmarked(proposal)), report);
    formatReport(report).forEach(fx.ui.note);
    const json = { branch, commit, status: result.passed ? 'passed' : 'failed', report, output: result.output };
    if (result.passed) return { text: `${branch}\n`, json };
    const failure = checkFailure(result, branch);
    return { text: '', json: { ...json, error: { kind: failure.kind, message: failure.message } }, failure };
  },
});
