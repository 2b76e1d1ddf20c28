// git agent redo: makes a proposal again, on HEAD.
import { formatAnnotations } from '../core/evaluate/report';
import { unmarked } from '../core/proposal/proposal';
import { GATE_NEEDS } from '../flows/evaluate/gate';
import { lookUpBeyond } from '../flows/locate/look-up';
import { previewReplay, publishReplay, replayOnHead, reviewReplay, withMessage } from '../flows/merge/replay';
import { propose } from '../flows/pipeline';
import { findProposal } from '../flows/proposal/proposals';
import { taskOfProposal } from '../flows/strategies/redo';
import { loadPromptConfig } from '../flows/task/prompt-config';
import { defineCommand } from './define';
import { RUN_JSON, RUN_OPTIONS, RUN_SETTINGS, proposalResult, proposeOptions } from './proposing';

export const redo = defineCommand({
  name: 'redo',
  summary: 'Make a proposal again, on HEAD',
  usage: ['[--ask] [PROPOSAL]'],
  description: [
    'If the change still applies, it is replayed with no request. If not, or with --ask, the model gets the same instruction, the same files as they now are, and the old diff, and may ask to see more. The old proposal stays. The default is the newest one that was neither refused nor failed its check.',
    'It works on a fetched proposal too. From that it takes only the instruction and the names of files: the server, the check and the file policy are yours.',
  ],
  arity: [0, 1],
  options: { ask: { describe: 'Ask the model even if the change still applies' }, ...RUN_OPTIONS },
  settings: ['lookups', ...RUN_SETTINGS],
  proposes: true,
  needs: [...GATE_NEEDS, 'search', 'template', 'post', 'replies', 'save', 'verify'],
  json: RUN_JSON,
  examples: [['git agent take --commit $(git agent redo docs)', 'Bring a stale proposal up to date, and commit it.']],
  run: async (fx, { args: [name], flags, settings }) => {
    const [proposal, options] = await Promise.all([findProposal(fx, name), proposeOptions(fx, flags, settings)]);
    const { branch, message, meter } = options;
    const replay = flags.ask || !fx.read.head ? undefined : await replayOnHead(fx, [proposal]);
    const review = replay?.conflicts.length === 0 ? await reviewReplay(fx, replay, settings) : undefined;
    if (replay && review?.report.findings.length === 0) {
      if (!branch) return proposalResult(fx, await previewReplay(fx, replay, review), meter);
      const drafts = withMessage(replay.drafts, message);
      const description = message ?? unmarked(proposal);
      return proposalResult(fx, await publishReplay(fx, [proposal], review, { branch, drafts, description }), meter);
    }
    if (review) formatAnnotations(review.report).forEach(fx.ui.note);
    if (replay) fx.ui.note(`${proposal.branch} no longer ${review ? 'fits' : 'applies'}, so the model is asked again`);
    const config = await loadPromptConfig(fx, settings);
    const { task, view } = await taskOfProposal(fx, config.scope, proposal, settings.check);
    const lookUp = await lookUpBeyond(fx, { ...config, scope: task.scope }, task);
    return proposalResult(fx, await propose(fx, config, task, { view, lookUp }, options), meter);
  },
});
