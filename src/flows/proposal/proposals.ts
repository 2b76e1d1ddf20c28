// Finds proposals, and reads their commits.
import pMap from 'p-map';
import { AgentError } from '../../core/errors';
import { parseMessage, type ParsedMessage } from '../../core/proposal/message';
import { named, newestGood, proposalsAmong, type Proposal } from '../../core/proposal/proposal';
import { shellWord } from '../../core/text/quoting';
import type { EntryChange, Range } from '../../core/merge/tree';
import { firstLine } from '../../core/text/wording';
import type { Can } from '../../effects';
import { onItsRealBase, withTrailersBack } from './rewritten';

async function branchesOf(fx: Can<'read'>): ReturnType<Can<'read'>['read']['branches']> {
  const { tips, notes } = await fx.read.branches();
  return { tips: await pMap(tips, (tip) => withTrailersBack(fx, tip, notes), { concurrency: 4 }), notes };
}

export async function listProposals(fx: Can<'read'>): Promise<Proposal[]> {
  const { tips, notes } = await branchesOf(fx);
  return proposalsAmong(tips, notes);
}

export async function findProposals(fx: Can<'read'>, names: readonly string[]): Promise<Proposal[]> {
  const { tips, notes } = await branchesOf(fx);
  const all = proposalsAmong(tips, notes, true);
  return Promise.all(names.map((name) => named(all, tips, name)).map((proposal) => onItsRealBase(fx, proposal)));
}

export function requireCommit(proposal: Proposal): Proposal {
  if (proposal.status !== 'error') return proposal;
  throw new AgentError('nothing', `${proposal.branch} marks a refused reply, and holds no change`);
}

/** The named proposal, or the newest good one. */
export async function findProposal(fx: Can<'read'>, name: string | undefined): Promise<Proposal> {
  const [proposal] = name === undefined ? [] : await findProposals(fx, [name]);
  return requireCommit(proposal ?? (await onItsRealBase(fx, newestGood(await listProposals(fx)))));
}

export type Step = ParsedMessage & { range: Range };

/** The proposal's commits, oldest first. It refuses where `base..commit` is no longer the model's change alone. */
export async function stepsOf({ read }: Can<'read'>, proposal: Proposal): Promise<Step[]> {
  const moved = new AgentError(
    'usage',
    `${proposal.branch} no longer stands on its base ${proposal.base.slice(0, 12)}: something was merged into it, or this clone is too shallow`,
    [`fetch more history, or use plain git on its commits: git log ${shellWord(`HEAD..${proposal.branch}`)}`],
  );
  const commits = await read.log(proposal).catch(() => []);
  if (commits.length === 0) throw moved;
  return commits.map(({ commit, parents, message }, index) => {
    const base = commits[index - 1]?.commit ?? proposal.base;
    if (parents.join() !== base) throw moved;
    const prose = message.trim();
    const reworded = { ...proposal, time: proposal.stamp, prose, subject: firstLine(prose), instruction: prose };
    return { ...(parseMessage(message) ?? reworded), range: { base, commit } };
  });
}

export const changesOf = async ({ read }: Can<'read'>, range: Range): Promise<EntryChange[]> =>
  (await read.changes([range]))[0] ?? [];
