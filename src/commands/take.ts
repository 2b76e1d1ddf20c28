import { AgentError } from '../core/errors';
import { shellWord, showPath } from '../core/quoting';
import { findProposal } from '../flows/proposals';
import { take as takeProposal, type Taken } from '../flows/take';
import { defineCommand } from './define';
import { fileList, LIST_OPTIONS } from './shared';

function conflictError({ written, conflicts }: Taken, branch: string): AgentError {
  const markable = conflicts.every((conflict) => conflict.markable);
  const remedy = markable
    ? `for conflict markers: git agent take --conflicts ${shellWord(branch)}`
    : 'move or restore those files, and try again';
  const hint =
    written.length > 0
      ? 'the conflicts are marked in those files; the rest is merged'
      : `nothing was written; ${remedy}`;
  return new AgentError('conflict', conflicts.map(({ path, reason }) => `${showPath(path)} ${reason}`).join('\n'), [
    hint,
  ]);
}

export const take = defineCommand({
  name: 'take',
  summary: "Merge a proposal's change into the working files",
  usage: ['[--conflicts] PROPOSAL', '[--conflicts] --last'],
  description: [
    "Merges the model's change into your files, dirty or not, and prints those that it wrote. It stages and commits nothing. It has no default proposal, so take $(git agent run ...) does nothing after a failed run.",
    'On a conflict it writes nothing and exits with 6. It never writes through a symlink, and never replaces an untracked file with a new one.',
  ],
  arity: [0, 1],
  options: {
    last: { describe: 'Take the newest proposal that was neither refused nor failed its check' },
    conflicts: { describe: 'Write conflict markers where lines conflict; the exit code is still 6' },
    ...LIST_OPTIONS,
  },
  needs: ['read', 'worktree'],
  json: '{branch, files}',
  examples: [['git agent take --last', 'Bring the newest proposal into your files.']],
  run: async (fx, { args: [name], flags }) => {
    if ((name === undefined) !== flags.last)
      throw new AgentError('usage', 'take needs either a proposal or --last', ['git agent repo lists the proposals']);
    const proposal = await findProposal(fx, name);
    const { branch } = proposal;
    if (proposal.status === 'failed') fx.ui.warn(`${branch} failed its check`);
    const taken = await takeProposal(fx, proposal, flags.conflicts);
    if (taken.conflicts.length > 0) throw conflictError(taken, branch);
    if (taken.written.length === 0) fx.ui.note('your files hold this change already');
    return { text: fileList(taken.written, flags), json: { branch, files: taken.written } };
  },
});
