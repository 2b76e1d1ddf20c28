// The `take` command: merges a proposal into the working files, or commits it.
import { pathsOf } from '../core/task/changes';
import { AgentError } from '../core/errors';
import { formatAnnotations } from '../core/evaluate/report';
import { forHistory, squashedProse } from '../core/proposal/message';
import type { Proposal } from '../core/proposal/proposal';
import { harmless, shellWord, showPath } from '../core/text/quoting';
import { firstLine } from '../core/text/wording';
import type { Can } from '../effects';
import { findProposal, listProposals, stepsOf } from '../flows/proposal/proposals';
import { takeAndCommit } from '../flows/merge/take/commit';
import { remediesFor, takeIntoFiles, type Taken } from '../flows/merge/take/files';
import { selectChanges } from '../flows/merge/take/selection';
import { defineCommand } from './define';
import { fileList, LIST_OPTIONS, MESSAGE, messageGiven } from './shared';

function conflictError({ written, conflicts }: Taken, again: string): AgentError {
  const markable = conflicts.every(({ isMarkable }) => isMarkable);
  const remedy = markable ? `for conflict markers: ${again}` : 'move or restore those files, and try again';
  const hints =
    written.length > 0
      ? ['the conflicts are marked in those files; the rest is merged']
      : remediesFor(conflicts, remedy).map((own) => `nothing was written; ${own}`);
  return new AgentError(
    'conflict',
    conflicts.map(({ path, reason }) => `${showPath(path)} ${reason}`).join('\n'),
    hints,
  );
}

/** After an attempt that failed, --last means an older proposal. That draws a warning, and is never committed. */
async function checkLastIsLatest(
  fx: Can<'read' | 'worktree'>,
  { branch, stamp }: Proposal,
  commits: boolean,
): Promise<void> {
  const newest = (await listProposals(fx)).at(-1);
  const cause =
    newest && newest.branch !== branch
      ? `the newer ${newest.branch} ${newest.status === 'failed' ? 'failed its check' : 'was refused'}`
      : fx.worktree.lastAttempt() > stamp && 'the latest attempt has left no proposal';
  if (!cause) return;
  if (!commits) return fx.ui.warn(`taking ${branch}, since ${cause}`);
  throw new AgentError('nothing', `--last would commit the older ${branch}, since ${cause}`, [
    `if that is the one you mean, name it: git agent take --commit ${shellWord(branch)}`,
  ]);
}

export const take = defineCommand({
  name: 'take',
  summary: "Merge a proposal's change into the working files, or commit it",
  usage: [
    '[--commit [-m MESSAGE] | --conflicts] [--patch] [--reverse] PROPOSAL [-- PATH...]',
    '[OPTION...] --last [-- PATH...]',
  ],
  description: [
    "Merges the model's change into your files, dirty or not, and prints those that it wrote. It has no default proposal, so take $(git agent run ...) does nothing after a failed run.",
    'On a conflict it writes nothing and exits with 6. It never writes through a symlink, and never replaces an untracked file with a new one.',
    'With --commit it also commits just that change on the current branch, with your hooks and signing, and without the Agent-* trailers. Your other staged and dirty work stays as it was. Where that cannot be, or a hook refuses, nothing changes and the exit code is 6. The same holds for a change that uses a name which only your uncommitted lines define.',
    'It repeats the findings and doubts of the proposal on stderr. With --commit, --last exits with 1 if the latest attempt to make a proposal failed.',
  ],
  arity: [0, 1],
  passthrough: true,
  options: {
    last: { describe: 'Take the newest proposal that was neither refused nor failed its check' },
    commit: { describe: 'Commit the change on the current branch' },
    m: MESSAGE,
    patch: { describe: 'Pick hunks, as git add --patch does' },
    reverse: { describe: 'Take the change out again' },
    conflicts: { describe: 'Leave conflicts as a merge does, with markers; the exit code is still 6' },
    ...LIST_OPTIONS,
  },
  settings: ['trailer'],
  needs: ['read', 'syntax', 'worktree'],
  json: '{branch, files, report}, and commit with --commit; report is null where this clone has none',
  examples: [
    ['git agent take --last', 'Bring the newest proposal into your files.'],
    ['git agent take --commit --last -- src', 'Commit only what it changes in src.'],
  ],
  run: async (fx, { args, rest, flags, settings }) => {
    const paths = [...args, ...rest];
    const name = flags.last && args.length === 0 ? undefined : paths.shift();
    if ((name === undefined) !== flags.last)
      throw new AgentError('usage', 'take needs either a proposal or --last', ['git agent repo lists the proposals']);
    if (flags.commit && flags.conflicts)
      throw new AgentError('usage', 'a conflict cannot be committed, so --commit excludes --conflicts');
    if (flags.m !== undefined && !flags.commit) throw new AgentError('usage', '-m needs --commit');
    const message = messageGiven(flags.m);
    const proposal = await findProposal(fx, name);
    const { branch } = proposal;
    if (flags.last) await checkLastIsLatest(fx, proposal, flags.commit);
    if (proposal.status === 'failed') fx.ui.warn(`${branch} failed its check`);
    const report = fx.read.report(proposal.commit) ?? null;
    if (report && !flags.reverse) formatAnnotations(report).forEach(fx.ui.note);
    const changeset = await selectChanges(fx, proposal, { ...flags, paths });

    if (flags.commit) {
      const own = squashedProse(await stepsOf(fx, proposal));
      const prose = message ?? (flags.reverse ? `Revert "${firstLine(own)}"` : own);
      const text = forHistory(prose, settings.trailer, proposal.model);
      const { commit, on, files } = await fx.worktree.exclusively(() => takeAndCommit(fx, changeset, text));
      const subject = firstLine((await fx.read.commit(commit))?.message ?? prose);
      const summary = harmless(`[${on} ${commit.slice(0, 7)}] ${subject}\n`);
      return {
        text: flags.z || flags['name-only'] ? fileList(files, flags) : summary,
        json: { branch, files, commit, report },
      };
    }
    const taken = await fx.worktree.exclusively(() =>
      takeIntoFiles(fx, changeset, flags.conflicts ? branch : undefined),
    );
    const again = [
      '--conflicts',
      ...(flags.reverse ? ['--reverse'] : []),
      branch,
      ...(paths.length > 0 ? ['--', ...paths] : []),
    ];
    if (taken.conflicts.length > 0) throw conflictError(taken, `git agent take ${again.map(shellWord).join(' ')}`);
    const files = pathsOf(taken.written);
    if (files.length === 0)
      fx.ui.note(flags.reverse ? 'your files do not hold this change' : 'your files hold this change already');
    return { text: fileList(files, flags), json: { branch, files, report } };
  },
});
