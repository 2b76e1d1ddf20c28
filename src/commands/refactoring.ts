// What `rename` and `move` share: their flags, and the way from a refactoring to a branch.
import type { Refactoring } from '../core/refactor/refactoring';
import type { SettingKey } from '../core/settings';
import type { Can } from '../effects';
import { REFACTOR_NEEDS } from '../flows/refactor/draft';
import { proposeRefactoring } from '../flows/refactor/propose';
import type { Call, CommandResult } from './define';
import { proposalResult, proposeOptions, RUN_OPTIONS } from './proposing';
import { BRANCH_SETTINGS, CHECK_SETTINGS, GATE_SETTINGS } from './shared';

const SETTINGS: SettingKey[] = [...CHECK_SETTINGS, 'formatter', ...GATE_SETTINGS, 'dir', ...BRANCH_SETTINGS];

export const REFACTORING = {
  options: { m: RUN_OPTIONS.m, branch: RUN_OPTIONS.branch, 'dry-run': RUN_OPTIONS['dry-run'] },
  settings: SETTINGS,
  proposes: true,
  needs: [...REFACTOR_NEEDS, 'save', 'verify'],
  json: '{branch, commit, base, files, status, report}, and error too where the check failed; with --dry-run, branch, commit and base are null and patch is added',
} as const;

export const POLICY_HELP =
  'It needs no model, so agent.dir and agent.mask do not bind it; a protected file is written only if agent.dir names it. It prints a branch, as run does, or changes nothing at all.';

export async function runRefactoring(
  fx: Can<(typeof REFACTORING.needs)[number]>,
  { flags, settings }: Call<typeof REFACTORING.options>,
  refactorings: readonly Refactoring[],
  instruction: string,
): Promise<CommandResult> {
  const { branch, message } = await proposeOptions(fx, { ...flags, tries: undefined }, settings);
  return proposalResult(fx, await proposeRefactoring(fx, settings, refactorings, { instruction, branch, message }));
}
