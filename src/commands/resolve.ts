// git agent resolve: a proposal that resolves the conflicts of a merge.
import { AgentError } from '../core/errors';
import type { Left } from '../core/resolve/decisions';
import { shellWord, showPath } from '../core/text/quoting';
import { plural } from '../core/text/wording';
import { GATE_NEEDS } from '../flows/evaluate/gate';
import { resolveConflicts, type Resolved } from '../flows/resolve/resolve';
import { defineCommand } from './define';
import { proposalResult, proposeOptions, RUN_OPTIONS } from './proposing';
import { BRANCH_SETTINGS, CHECK_SETTINGS, GATE_SETTINGS, SCOPE_SETTINGS, SERVER_SETTINGS, USAGE_JSON } from './shared';

const describeLeft = ({ path, line, reason }: Left): string =>
  line === null ? `${showPath(path)} ${reason}` : `${showPath(path)}:${line}: left marked: ${reason}`;

function conflictFailure({ proposed, left, modelFailure }: Resolved): AgentError {
  const take = proposed?.branch ? `git agent take ${shellWord(proposed.branch)} writes what is settled; ` : '';
  return new AgentError('conflict', left.map(describeLeft).join('\n'), [
    `${take}resolve ${proposed ? 'the rest' : 'them'} by hand, and run git add`,
    ...(modelFailure?.hints ?? []),
  ]);
}

export const resolve = defineCommand({
  name: 'resolve',
  summary: 'Make a proposal that resolves the conflicts of a merge',
  usage: ['[PATH...]'],
  description: [
    "Works during a merge, rebase, cherry-pick, revert or stash pop, and prints the proposal's branch. take writes it into your files, and you run git add. With no conflict the exit code is 1.",
    'It first settles what is certain from the syntax, such as two added imports or two new definitions; that needs no model. The model decides the rest. A change of either side that a resolution drops is a doubt.',
    'A hunk that it cannot settle keeps its markers, and deleted, renamed and binary files are named and left. The exit code is then 6, and the branch is still printed if anything was settled. The check runs only when no conflict remains.',
    'It may write the conflicted hunks in any folder. agent.mask, the protected paths and the rules for sending hold.',
  ],
  arity: [0, Infinity],
  options: { m: RUN_OPTIONS.m, branch: RUN_OPTIONS.branch, 'dry-run': RUN_OPTIONS['dry-run'] },
  settings: [
    ...CHECK_SETTINGS,
    'formatter',
    ...SERVER_SETTINGS,
    'constrain',
    'effort',
    ...GATE_SETTINGS,
    ...SCOPE_SETTINGS,
    ...BRANCH_SETTINGS,
  ],
  proposes: true,
  needs: [...GATE_NEEDS, 'template', 'post', 'save', 'verify'],
  json: `{branch, commit, base, files, status, report, settled: [{path, line, by}], left: [{path, line, reason}], requests, ${USAGE_JSON}}, and error too where something is left or the check failed; with --dry-run, branch, commit and base are null and patch is added; if nothing was settled, status and report are null too`,
  examples: [
    ['git agent take "$(git agent resolve)"', 'Write what can be settled into the conflicted files.'],
    ['git agent resolve --check "npm test"', 'Run the tests on the resolved merge.'],
  ],
  run: async (fx, { args, flags, settings }) => {
    const options = await proposeOptions(fx, { ...flags, tries: undefined }, settings);
    const resolved = await resolveConflicts(fx, settings, args, options);
    const { proposed, settled, left, modelFailure } = resolved;
    if (modelFailure) fx.ui.warn(`the model could not be asked: ${modelFailure.message}`);
    const byModel = settled.filter(({ by }) => by === 'model').length;
    if (proposed)
      fx.ui.note(
        `settled ${plural(settled.length, 'hunk')}: ${settled.length - byModel} from the syntax, ${byModel} by the model`,
      );
    const nothing = { branch: null, commit: null, base: null, files: [], status: null, report: null };
    const result = proposed
      ? proposalResult(fx, proposed, options.meter)
      : { text: '', json: { ...nothing, ...options.meter.report() }, failure: undefined };
    const failure = result.failure ?? (left.length > 0 ? conflictFailure(resolved) : undefined);
    const error = failure && { kind: failure.kind, message: failure.message };
    return { ...result, json: { ...(result.json as object), settled, left, error }, failure };
  },
});
