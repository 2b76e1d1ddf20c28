// Recognises a proposal that the user has amended or rebased.
import { parseMessage, withTrailers } from '../../core/proposal/message';
import type { BranchNotes, BranchTip, Proposal } from '../../core/proposal/proposal';
import type { Can } from '../../effects';
import type { Commit } from '../../effects/history';

// A proposal that the user reworded, amended or rebased is still one.

const MOST_STEPS = 5000;

/** Gives a tip that lost its trailers to a new message those of the commit that it was made from. */
export async function withTrailersBack(
  { read }: Can<'read'>,
  tip: BranchTip,
  notes: ReadonlyMap<string, BranchNotes>,
): Promise<BranchTip> {
  const branch = tip.ref.replace(/^refs\/heads\//, '');
  const { description, result } = notes.get(branch) ?? {};
  if (description === undefined || result?.startsWith('error') || parseMessage(tip.message)) return tip;
  const made = (await read.madeAs([branch])).get(branch);
  const original = made === undefined ? undefined : await read.commit(made).catch(() => undefined);
  const trailers = original && parseMessage(original.message);
  // An amend and a rebase keep the author date, so another date means another commit.
  if (!original || !trailers || original.authorDate !== tip.authorDate) return tip;
  // If the original is an ancestor, the user committed on top, which is no rewrite.
  if ((await read.log({ base: tip.commit, commit: original.commit })).length === 0) return tip;
  return {
    ...tip,
    message: withTrailers(tip.message.trim(), {
      ...trailers,
      recipe: { instruction: trailers.instruction, files: trailers.recipe?.files ?? [] },
    }),
  };
}

const isChainOn = (base: string, commits: readonly Commit[]): boolean =>
  commits.length > 0 && commits.every(({ parents }, index) => parents.join() === (commits[index - 1]?.commit ?? base));

/** The proposal with the base that it stands on now. Its own commits are the last ones that name the recorded base. */
export async function onItsRealBase({ read }: Can<'read'>, proposal: Proposal): Promise<Proposal> {
  const { base, commit, parent, status } = proposal;
  if (status === 'error' || parent === base) return proposal;
  const isOwn = ({ message }: Commit): boolean => parseMessage(message)?.base === base;
  const above = await read.log(proposal).catch(() => []);
  if (isChainOn(base, above) && above.slice(0, -1).every(isOwn)) return proposal;
  const unmerged = read.head ? await read.log({ base: read.head, commit }) : [];
  const line = (unmerged.length > 0 ? unmerged : above).slice(-MOST_STEPS);
  const start = line.slice(0, -1).findLastIndex((step) => !isOwn(step)) + 1;
  return { ...proposal, base: (line[start]?.parents[0] ?? parent) || base };
}
