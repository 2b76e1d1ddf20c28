// git agent review: the gates alone, on anyone's change.
import { AgentError } from '../core/errors';
import { formatForGitHub } from '../core/evaluate/github';
import { formatAnnotations, formatSummary, overrideHint, type Report } from '../core/evaluate/report';
import { pathsOf } from '../core/task/changes';
import { harmless } from '../core/text/quoting';
import { asLines, plural, somePaths } from '../core/text/wording';
import { askForComments } from '../flows/evaluate/comments';
import { GATE_NEEDS } from '../flows/evaluate/gate';
import { reviewRange } from '../flows/evaluate/review';
import { Meter } from '../flows/generate/converse';
import { findReviewTarget, type ReviewTarget } from '../flows/strategies/review';
import { defineCommand } from './define';
import { GATE_SETTINGS, SERVER_SETTINGS, USAGE_JSON } from './shared';

export const review = defineCommand({
  name: 'review',
  summary: 'Look for mistakes in a proposal, a commit or the staged change',
  usage: ['[--ask] [--github] [PROPOSAL | COMMIT | A..B | --staged]'],
  description: [
    'Runs the gates on a change, whoever made it; by default the newest proposal. It prints PATH:LINE: error: for a finding and PATH:LINE: warning: for a doubt, and exits with 6 if there is a finding. A..B is what B has changed since it left A, and a merge is compared with its first parent.',
    "It needs no model and runs no check. With --ask, the model's comments on the changed lines are added as doubts; it may first ask to see more of the reviewed files.",
  ],
  arity: [0, 1],
  options: {
    staged: { describe: 'Review what git commit would commit' },
    ask: { describe: "Add the model's comments" },
    github: { describe: 'Print annotations for GitHub Actions' },
  },
  settings: [...GATE_SETTINGS, ...SERVER_SETTINGS, 'constrain', 'effort', 'lookups'],
  needs: [...GATE_NEEDS, 'template', 'post'],
  json: `{branch, commit, base, files, report, requests, ${USAGE_JSON}}, and error too where there is a finding`,
  examples: [
    ['git agent review --staged', 'Look over your own change before you commit it.'],
    ['git agent review origin/main..HEAD', 'Look over a branch.'],
  ],
  run: async (fx, { args: [typed], flags, settings }) => {
    if (flags.staged && typed !== undefined) throw new AgentError('usage', '--staged takes no commit');
    const { range, instruction, branch, stored }: ReviewTarget = flags.staged
      ? { range: await fx.read.stagedRange(), instruction: '' }
      : await findReviewTarget(fx, typed);
    const reviewed = await reviewRange(fx, range, settings, { instruction, stored });
    const { diffs, others } = reviewed;
    if (others.length > 0) fx.ui.note(`not reviewed, since it is not UTF-8 text: ${somePaths(others)}`);

    const meter = new Meter();
    const asking = { purpose: instruction, commit: range.commit, settings, meter };
    const comments = flags.ask ? await askForComments(fx, diffs, asking) : [];
    const level = settings.strict ? 'findings' : 'doubts';
    const report: Report = { ...reviewed.report, [level]: [...reviewed.report[level], ...comments] };
    const { findings, doubts } = report;
    if (branch) formatSummary(report).forEach(fx.ui.note);
    const counts = `${plural(findings.length, 'finding')} and ${plural(doubts.length, 'doubt')} in ${plural(diffs.length, 'file')}`;
    const failure = findings.length > 0 ? new AgentError('check', counts, [overrideHint(findings)]) : undefined;
    if (!failure) fx.ui.note(counts);
    return {
      text: harmless(asLines((flags.github ? formatForGitHub : formatAnnotations)(report))),
      json: {
        branch: branch ?? null,
        commit: flags.staged ? null : range.commit,
        base: range.base,
        files: [...pathsOf(diffs), ...others],
        report,
        ...meter.report(),
        error: failure && { kind: failure.kind, message: failure.message },
      },
      failure,
    };
  },
});
