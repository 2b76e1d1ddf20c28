import { AgentError } from '../core/errors';
import { parseMessage, type ParsedMessage } from '../core/message';
import { named, newestGood, proposalsAmong, type Proposal } from '../core/proposal';
import { shellWord } from '../core/quoting';
import type { EntryChange, Range } from '../core/tree';
import type { Can } from '../effects';

export async function listProposals({ read }: Can<'read'>): Promise<Proposal[]> {
  const { tips, notes } = await read.branches();
  return proposalsAmong(tips, notes);
}

export async function findProposals({ read }: Can<'read'>, names: readonly string[]): Promise<Proposal[]> {
  const { tips, notes } = await read.branches();
  const all = proposalsAmong(tips, notes, true);
  return names.map((name) => named(all, tips, name));
}

export function requireCommit(proposal: Proposal): Proposal {
  if (proposal.status !== 'error') return proposal;
  throw new AgentError('nothing', `${proposal.branch} marks a refused reply, and holds no change`);
}

/** The named proposal, or the newest good one. */
export async function findProposal(fx: Can<'read'>, name: string | undefined): Promise<Proposal> {
  const [proposal] = name === undefined ? [] : await findProposals(fx, [name]);
  return requireCommit(proposal ?? newestGood(await listProposals(fx)));
}

export type Step = ParsedMessage & { range: Range };

/** The proposal's commits, oldest first. It refuses where `base..commit` is no longer the model's change alone. */
export async function stepsOf({ read }: Can<'read'>, proposal: Proposal): Promise<Step[]> {
  const moved = new AgentError(
    'usage',
    `${proposal.branch} no longer stands on its base ${proposal.base.slice(0, 12)}: it was rebased, or this clone is too shallow`,
    [`fetch more history, or use plain git on its commits: git log ${shellWord(`HEAD..${proposal.branch}`)}`],
  );
  const commits = await read.log(proposal).catch(() => []);
  if (commits.length === 0) throw moved;
  return commits.map(({ commit, parents, message }, index) => {
    const base = commits[index - 1]?.commit ?? proposal.base;
    const parsed = parseMessage(message);
    if (parsed?.base !== proposal.base || parents.join() !== base) throw moved;
    return { ...parsed, range: { base, commit } };
  });
}

export const changesOf = async ({ read }: Can<'read'>, range: Range): Promise<EntryChange[]> =>
  (await read.changes([range]))[0] ?? [];
