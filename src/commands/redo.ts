import { unmarked, verdictOf } from '../core/proposal';
import { briefingFor, requestFor } from '../flows/briefing';
import { findProposal } from '../flows/proposals';
import { requestAgain } from '../flows/redo';
import { previewOf, publishReplay, replayOnHead, withMessage } from '../flows/replay';
import { runRequest } from '../flows/run';
import { defineCommand } from './define';
import { RUN_JSON, RUN_OPTIONS, RUN_SETTINGS, runOptions, runOutcome } from './proposing';

export const redo = defineCommand({
  name: 'redo',
  summary: 'Make a proposal again, on HEAD',
  usage: ['[--ask] [PROPOSAL]'],
  description: [
    'If the change still applies, it is replayed with no request. If not, or with --ask, the model gets the same instruction, the same files as they now are, and the old diff. The old proposal stays. The default is the newest one that was neither refused nor failed its check.',
    'It works on a fetched proposal too. From that it takes only the instruction and the names of files: the server, the check and the file policy are yours.',
  ],
  arity: [0, 1],
  options: { ask: { describe: 'Ask the model even if the change still applies' }, ...RUN_OPTIONS },
  settings: RUN_SETTINGS,
  needs: ['read', 'syntax', 'template', 'post', 'replies', 'save', 'verify'],
  json: RUN_JSON,
  examples: [['git agent take --commit $(git agent redo docs)', 'Bring a stale proposal up to date, and commit it.']],
  run: async (fx, { args: [name], flags, settings }) => {
    const [proposal, options] = await Promise.all([findProposal(fx, name), runOptions(fx, flags, settings)]);
    const { branch, message, meter } = options;
    const replay = flags.ask || !fx.read.head ? undefined : await replayOnHead(fx, [proposal]);
    if (replay?.conflicts.length === 0) {
      if (!branch) return runOutcome(await previewOf(fx, replay), meter);
      const [{ base }, drafts] = [replay, withMessage(replay.drafts, message)];
      const description = message ?? unmarked(proposal);
      const { files, check, ...range } = await publishReplay(
        fx,
        { branch, base, drafts, description },
        !!settings.check,
      );
      return runOutcome({ branch, range, files, status: verdictOf(check), check, patch: () => '' }, meter);
    }
    if (replay) fx.ui.note(`${proposal.branch} no longer applies, so the model is asked again`);
    const briefing = await briefingFor(fx, settings);
    const { words, view } = await requestAgain(fx, briefing.scope, proposal);
    return runOutcome(await runRequest(fx, await requestFor(briefing, words, view), options), meter);
  },
});
