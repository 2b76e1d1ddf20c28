// Finds the change that `review` is asked about.
import { AgentError } from '../../core/errors';
import type { Report } from '../../core/evaluate/report';
import type { Range } from '../../core/merge/tree';
import type { Can } from '../../effects';
import { findProposal, listProposals, stepsOf } from '../proposal/proposals';

export interface ReviewTarget {
  range: Range;
  /** Only a proposal has one. */
  instruction: string;
  branch?: string;
  /** What was known of a proposal when it was made or last checked. */
  stored?: Report;
}

/** `typed` is a proposal, a commit or a range; by default the newest proposal. */
export async function findReviewTarget(fx: Can<'read'>, typed: string | undefined): Promise<ReviewTarget> {
  const proposals = await listProposals(fx);
  const name = typed ?? proposals.findLast(({ status }) => status !== 'error')?.branch;
  if (name === undefined)
    throw new AgentError('nothing', 'there is no proposal', ['name a commit or a range, or give --staged']);
  if (!proposals.some(({ branch, ownName }) => name === branch || name === ownName))
    return { range: await fx.read.rangeOf(name), instruction: '' };
  const proposal = await findProposal(fx, name);
  const { base, commit, branch } = proposal;
  const instruction = [...new Set((await stepsOf(fx, proposal)).map((step) => step.instruction))].join('\n\n');
  return { range: { base, commit }, instruction, branch, stored: fx.read.report(commit) };
}
