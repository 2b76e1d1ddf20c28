import { AgentError } from '../core/errors';
import { notesFor, unmarked } from '../core/proposal';
import { claimBranch, defaultBranch } from '../flows/publish';
import { planMeld } from '../flows/meld';
import { findProposals, requireCommit } from '../flows/proposals';
import { defineCommand } from './define';
import { BRANCH, BRANCH_SETTINGS } from './shared';

export const meld = defineCommand({
  name: 'meld',
  summary: 'Stack several proposals on one new branch',
  usage: ['[--branch NAME] PROPOSAL...'],
  description: [
    "Replays the proposals' commits on HEAD, in the order given and with no checkout, and prints the new proposal's name. A conflict names the proposals and files, creates nothing, and exits with 6.",
    "Only the model's changes are replayed. A snapshot of your uncommitted work stays behind, so a change that depends on such work conflicts until you commit it.",
  ],
  arity: [1, Infinity],
  options: { branch: BRANCH },
  settings: BRANCH_SETTINGS,
  needs: ['read', 'save'],
  json: '{branch, commit, base, files}',
  examples: [['git agent meld --branch docs origin/docs-1 origin/docs-2', 'Join two shards of an each job.']],
  run: async (fx, { args, flags, settings }) => {
    const base = fx.read.head;
    if (!base)
      throw new AgentError('usage', 'there is no commit yet to stack the proposals on', [
        'use git agent take, or commit first',
      ]);
    const branch = flags.branch ?? defaultBranch(settings);
    const [proposals] = await Promise.all([findProposals(fx, args), claimBranch(fx, branch)]);
    for (const proposal of proposals)
      if (requireCommit(proposal).status === 'failed') fx.ui.warn(`${proposal.branch} failed its check`);
    const { plans, files } = await planMeld(fx, proposals, base, branch);
    if (plans.length === 0) throw new AgentError('nothing', 'HEAD holds all of these changes already');
    const commit = await fx.save.commits(base, plans, 'proposal');
    await fx.save.point(branch, commit);
    await fx.save.annotate(branch, notesFor('ready', commit, [...new Set(proposals.map(unmarked))].join('; ')));
    return { text: `${branch}\n`, json: { branch, commit, base, files } };
  },
});
