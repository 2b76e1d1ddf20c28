// git agent meld: stacks proposals on one branch.
import { unmarked } from '../core/proposal/proposal';
import { GATE_NEEDS } from '../flows/evaluate/gate';
import { findingsFailure } from '../flows/generate/failures';
import { findProposals, requireCommit } from '../flows/proposal/proposals';
import { claimBranch, defaultBranch } from '../flows/proposal/publish';
import {
  described,
  publishReplay,
  refuseConflicts,
  replayOnHead,
  reviewReplay,
  squashed,
  withMessage,
} from '../flows/merge/replay';
import { defineCommand } from './define';
import { proposalResult } from './proposing';
import {
  BRANCH,
  BRANCH_SETTINGS,
  CHECK_SETTINGS,
  GATE_SETTINGS,
  MESSAGE,
  messageGiven,
  SERVER_SETTINGS,
} from './shared';

export const meld = defineCommand({
  name: 'meld',
  summary: 'Stack several proposals on one new branch',
  usage: ['[--squash] [-m MESSAGE] [--branch NAME] PROPOSAL...'],
  description: [
    "Replays the proposals' commits on HEAD, in the order given and with no checkout, and prints the new proposal's name. A conflict names the proposals and files, creates nothing, and exits with 6.",
    "Only the model's changes are replayed. A snapshot of your uncommitted work stays behind, so a change that depends on such work conflicts until you commit it.",
    'The gates judge the result as one change; a finding creates nothing, and exits with 4. Where a check is set, it runs on the result. If that fails, the branch is kept and described [FAIL], stdout is empty, and the exit code is 6. The model is asked only under --describe.',
  ],
  arity: [1, Infinity],
  options: { squash: { describe: 'Make one commit instead of many' }, m: MESSAGE, branch: BRANCH },
  settings: [...CHECK_SETTINGS, ...GATE_SETTINGS, 'describe', ...SERVER_SETTINGS, ...BRANCH_SETTINGS],
  proposes: true,
  needs: [...GATE_NEEDS, 'template', 'post', 'save', 'verify'],
  json: '{branch, commit, base, files, status, report}, and error too where the check failed',
  examples: [
    ['git agent meld --branch docs origin/docs-1 origin/docs-2', 'Join two shards of an each job.'],
    ['git agent meld --squash --check "npm test" docs', 'Make one tested commit of a job.'],
  ],
  run: async (fx, { args, flags, settings }) => {
    const message = messageGiven(flags.m);
    const branch = flags.branch ?? defaultBranch(settings);
    const [proposals] = await Promise.all([findProposals(fx, args), claimBranch(fx, branch)]);
    for (const proposal of proposals)
      if (requireCommit(proposal).status === 'failed') fx.ui.warn(`${proposal.branch} failed its check`);
    const replay = await replayOnHead(fx, proposals);
    refuseConflicts(replay);
    const review = await reviewReplay(fx, replay, settings);
    if (review.report.findings.length > 0) throw findingsFailure(review.report.findings);

    const { base } = replay;
    const own = flags.squash ? [squashed(replay)] : replay.drafts;
    const drafts =
      message === undefined && settings.describe ? await described(fx, base, own) : withMessage(own, message);
    const description = message ?? [...new Set(proposals.map(unmarked))].join('; ');
    return proposalResult(fx, await publishReplay(fx, proposals, review, { branch, drafts, description }));
  },
});
