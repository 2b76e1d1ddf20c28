import type { SettingKey, Settings } from '../core/settings';
import type { Can } from '../effects';
import { Meter } from '../flows/converse';
import { checkFailure } from '../flows/failures';
import { claimBranch, defaultBranch } from '../flows/publish';
import type { RunOptions, RunResult } from '../flows/run';
import type { Call, Outcome } from './define';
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

// What run, fix and redo have in common.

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

export const RUN_NEEDS = [
  'read',
  'search',
  'syntax',
  'input',
  'template',
  'post',
  'replies',
  'save',
  'verify',
] as const;

export const RUN_JSON = `{branch, commit, base, files, status, requests, ${USAGE_JSON}}, and error too where the check failed; with --dry-run, branch, commit and base are null and patch is added`;

/** Finds a bad flag, a missing identity or a branch that exists before any request is made. */
export async function runOptions(
  fx: Can<'save'>,
  flags: Call<typeof RUN_OPTIONS>['flags'],
  settings: Settings,
): Promise<RunOptions> {
  const tries = countOf('tries', flags.tries);
  const message = messageGiven(flags.m);
  const branch = flags.branch ?? defaultBranch(settings);
  if (!flags['dry-run'] || settings.check || settings.formatter) await claimBranch(fx, branch);
  return { branch: flags['dry-run'] ? undefined : branch, tries, message, meter: new Meter() };
}

export function runOutcome({ branch, range, files, status, check, patch }: RunResult, meter: Meter): Outcome {
  const json = {
    branch: branch ?? null,
    commit: range?.commit ?? null,
    base: range?.base ?? null,
    files,
    status,
    ...meter.report(),
  };
  if (check?.passed === false) {
    const failure = checkFailure(check, branch);
    return {
      text: '',
      json: { ...json, error: { kind: failure.kind, message: failure.message } },
      failure,
      proposal: branch,
    };
  }
  if (branch) return { text: `${branch}\n`, json, proposal: branch };
  const text = patch();
  return { text, json: { ...json, patch: text } };
}
