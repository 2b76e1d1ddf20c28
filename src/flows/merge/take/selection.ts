// Narrows a proposal to the paths and hunks that the user chose, and reverses it if asked.
import { pathsOf } from '../../../core/task/changes';
import { reverseChangeset, type Changeset } from '../../../core/merge/file-history';
import { AgentError } from '../../../core/errors';
import type { Proposal } from '../../../core/proposal/proposal';
import { shellWord, showPath } from '../../../core/text/quoting';
import type { Can } from '../../../effects';
import { changesetOf } from '../merge';
import { changesOf, stepsOf } from '../../proposal/proposals';

export interface Selection {
  /** Typed pathspecs; none means every file. */
  paths: readonly string[];
  patch: boolean;
  reverse: boolean;
}

/** Half a rename would lose or double the file, so either path brings the other. */
async function narrowToPaths(
  { read }: Can<'read'>,
  proposal: Proposal,
  all: Changeset,
  typed: readonly string[],
): Promise<Changeset> {
  for (const pathspec of typed.filter((text) => !text.startsWith(':'))) {
    if ((await read.changedMatching(proposal, [pathspec])).length > 0) continue;
    throw new AgentError('usage', `${proposal.branch} changes no file that matches ${showPath(pathspec)}`, [
      `see its files with: git agent diff ${shellWord(proposal.branch)} -- --stat`,
    ]);
  }
  const wanted = new Set(await read.changedMatching(proposal, typed));
  for (const [from, to] of all.renames) if (wanted.has(from) || wanted.has(to)) wanted.add(from).add(to);
  return { ...all, files: all.files.filter(({ path }) => wanted.has(path)) };
}

/** The part of a proposal's change that the user wants. */
export async function selectChanges(
  fx: Can<'read' | 'worktree'>,
  proposal: Proposal,
  { paths, patch, reverse }: Selection,
): Promise<Changeset> {
  const steps = await fx.read.changes((await stepsOf(fx, proposal)).map(({ range }) => range));
  const all = await changesetOf(
    fx,
    proposal,
    steps.map((changes) => changes ?? []),
  );
  const chosen = paths.length > 0 ? await narrowToPaths(fx, proposal, all, paths) : all;
  const directed = reverse ? reverseChangeset(chosen, proposal.commit) : chosen;
  if (!patch || directed.files.length === 0) return directed;
  const offered = { base: directed.base, commit: reverse ? proposal.base : proposal.commit };
  const picked = { ...offered, commit: await fx.worktree.pickHunks(offered, pathsOf(directed.files)) };
  const changes = await changesOf(fx, picked);
  if (changes.length === 0) throw new AgentError('nothing', 'no hunk was picked');
  return changesetOf(fx, picked, [changes]);
}
