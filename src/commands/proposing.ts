// The flags and the output of the commands that make a proposal.
import { formatReport } from '../core/evaluate/report';
import { verdictOf } from '../core/proposal/proposal';
import type { SettingKey, Settings } from '../core/settings';
import type { Can } from '../effects';
import { Meter } from '../flows/generate/converse';
import { checkFailure } from '../flows/generate/failures';
import { claimBranch, defaultBranch } from '../flows/proposal/publish';
import type { ProposeOptions } from '../flows/pipeline';
import type { Proposed } from '../flows/proposal/publish-candidate';
import { GATE_NEEDS } from '../flows/evaluate/gate';
import type { Call, CommandResult } from './define';
import {
  BRANCH,
  BRANCH_SETTINGS,
  CHECK_SETTINGS,
  countOf,
  MESSAGE,
  messageGiven,
  MODEL_SETTINGS,
  USAGE_JSON,
} from './shared';

export const RUN_OPTIONS = {
  m: MESSAGE,
  branch: BRANCH,
  tries: { value: 'N', describe: 'Make up to N independent attempts, and keep the first that passes' },
  'dry-run': { describe: 'Print the patch, and make no branch' },
} as const;

export const RUN_SETTINGS: SettingKey[] = [
  ...CHECK_SETTINGS,
  'formatter',
  'describe',
  ...MODEL_SETTINGS,
  ...BRANCH_SETTINGS,
];

export const RUN_NEEDS = [...GATE_NEEDS, 'search', 'input', 'template', 'post', 'replies', 'save', 'verify'] as const;

export const RUN_JSON = `{branch, commit, base, files, status, report, requests, ${USAGE_JSON}}, and error too where the check failed; with --dry-run, branch, commit and base are null and patch is added`;

/** Finds a bad flag, a missing identity or a branch that exists before any request is made. */
export async function proposeOptions(
  fx: Can<'save'>,
  flags: Call<typeof RUN_OPTIONS>['flags'],
  settings: Settings,
): Promise<ProposeOptions> {
  const tries = countOf('tries', flags.tries);
  const message = messageGiven(flags.m);
  const branch = flags.branch ?? defaultBranch(settings);
  if (!flags['dry-run'] || settings.check || settings.formatter) await claimBranch(fx, branch);
  return { branch: flags['dry-run'] ? undefined : branch, tries, message, meter: new Meter() };
}

export const proposalJson = ({ branch, range, files, report, stillFailed }: Proposed, meter?: Meter): object => ({
  branch: branch ?? null,
  commit: range?.commit ?? null,
  base: range?.base ?? null,
  files,
  status: stillFailed ? 'failed' : verdictOf(report),
  report,
  ...meter?.report(),
});

/** Prints the report on stderr, and gives the branch's name, or the patch after a dry run. */
export function proposalResult({ ui }: Can<never>, proposed: Proposed, meter?: Meter): CommandResult {
  const { branch, report, check } = proposed;
  const json = proposalJson(proposed, meter);
  formatReport(report).forEach(ui.note);
  if (proposed.stillFailed) ui.warn('it stays [FAIL], since it holds a change that failed its check');
  if (check?.passed === false) {
    const failure = checkFailure(check, branch);
    const error = { kind: failure.kind, message: failure.message };
    return { text: '', json: { ...json, error }, failure, proposal: branch };
  }
  if (branch) return { text: `${branch}\n`, json, proposal: branch };
  const patch = proposed.patch();
  return { text: patch, json: { ...json, patch } };
}
