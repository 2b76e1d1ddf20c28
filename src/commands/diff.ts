// git agent diff: shows a proposal's change.
import { pathsOf } from '../core/task/changes';
import { changesOf, findProposal, stepsOf } from '../flows/proposal/proposals';
import { defineCommand } from './define';

export const diff = defineCommand({
  name: 'diff',
  summary: "Show a proposal's change",
  usage: ['[PROPOSAL] [-- GIT-DIFF-FLAG...]'],
  description: [
    "Runs git diff from the proposal's base to its last commit, so it shows the model's change alone, without your snapshot, and the whole chain of a follow-up. The default is the newest proposal that was neither refused nor failed its check.",
  ],
  arity: [0, 1],
  passthrough: true,
  options: {},
  needs: ['read', 'diff'],
  json: '{branch, commit, base, files, patch}',
  examples: [['git agent diff -- --stat', 'See the size of the newest proposal.']],
  run: async (fx, { args: [name], rest, json }) => {
    const proposal = await findProposal(fx, name);
    await stepsOf(fx, proposal);
    const { branch, commit, base } = proposal;
    if (json) {
      const [changes, patch] = await Promise.all([changesOf(fx, proposal), fx.diff.patch(proposal, rest)]);
      return { text: '', json: { branch, commit, base, files: pathsOf(changes), patch } };
    }
    return { text: '', json: undefined, exitCode: await fx.diff.show(proposal, rest) };
  },
});
