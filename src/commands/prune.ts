// git agent prune: deletes proposals.
import { AgentError } from '../core/errors';
import { dateOf, type Proposal } from '../core/proposal/proposal';
import { asLines, parseDuration } from '../core/text/wording';
import { findProposals, listProposals } from '../flows/proposal/proposals';
import { withDetails } from '../flows/proposal/status';
import { defineCommand } from './define';

function cutOffDate(age: string | undefined): number {
  if (age === undefined) return -Infinity;
  const seconds = parseDuration(age);
  if (seconds === undefined)
    throw new AgentError('usage', `--older-than takes a number and s, m, h, d or w, as in 7d, not '${age}'`);
  return Date.now() - seconds * 1000;
}

function reasonToSpare({ branch, remote, checkedOut }: Proposal, rewritten: ReadonlySet<string>): string | undefined {
  if (remote) return `${branch} is on a remote`;
  if (checkedOut) return `${branch} is checked out`;
  return rewritten.has(branch) ? `${branch} has been amended or rebased` : undefined;
}

export const prune = defineCommand({
  name: 'prune',
  summary: 'Delete refused and merged proposals',
  usage: ['[--dry-run] [--failed] [--older-than AGE] [--all] [PROPOSAL...]'],
  description: [
    'Deletes the [ERROR] branches and the proposals whose change is in HEAD; the flags and names add to those. It prints OID NAME for each, so git branch NAME OID brings one back.',
    'It never deletes a branch that it did not make, one that you have committed on or amended, one that is checked out, or one on a remote.',
  ],
  arity: [0, Infinity],
  options: {
    failed: { describe: 'Also those that failed their check' },
    'older-than': { value: 'AGE', describe: 'Also those older than this, as in 7d; the units are s, m, h, d and w' },
    all: { describe: 'Every proposal, and the stored progress of any each that is not running' },
    'dry-run': { describe: 'Print what would go, and delete nothing' },
  },
  needs: ['read', 'save', 'journal'],
  json: '[{branch, commit}]',
  examples: [['git agent prune --failed --older-than 7d', 'Clear away failed and week-old proposals too.']],
  run: async (fx, { args, flags }) => {
    const oldest = cutOffDate(flags['older-than']);
    const [named, all] = await Promise.all([findProposals(fx, args), listProposals(fx)]);
    const names = new Set(named.map(({ branch }) => branch));
    const local = all.filter(({ remote }) => !remote);
    const wanted = (flags.all ? local : await withDetails(fx, local)).filter((proposal) => {
      const done =
        proposal.status === 'error' || proposal.status === 'merged' || (flags.failed && proposal.status === 'failed');
      return done || flags.all || names.has(proposal.branch) || dateOf(proposal) <= oldest;
    });
    const made = await fx.read.madeAs(wanted.map(({ branch }) => branch));
    const isRewritten = ({ branch, commit, status, recommitted }: Proposal): boolean =>
      status !== 'error' && (made.has(branch) ? made.get(branch) !== commit : recommitted);
    const rewritten = new Set(wanted.filter(isRewritten).map(({ branch }) => branch));
    const refusals = named.flatMap((proposal) => reasonToSpare(proposal, rewritten) ?? []);
    if (refusals.length > 0)
      throw new AgentError('usage', refusals.join('\n'), ['nothing was deleted; plain git can delete such a branch']);
    const doomed = wanted.flatMap((proposal) => {
      const reason = reasonToSpare(proposal, rewritten);
      if (reason) fx.ui.note(`kept: ${reason}`);
      return reason ? [] : { branch: proposal.branch, commit: proposal.commit };
    });
    if (!flags['dry-run']) {
      if (doomed.length > 0) await fx.save.remove(doomed);
      await fx.journal.forget(flags.all ? 'all' : doomed.map(({ branch }) => branch));
    }
    return { text: asLines(doomed.map(({ branch, commit }) => `${commit} ${branch}`)), json: doomed };
  },
});
