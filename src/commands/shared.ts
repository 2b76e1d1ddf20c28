// Flags, groups of settings and output that several commands share.
import { AgentError } from '../core/errors';
import { shownRanges } from '../core/view/extent';
import { showPart } from '../core/view/spec';
import { showPath } from '../core/text/quoting';
import type { PileEntry } from '../core/session/session';
import type { SettingKey } from '../core/settings';
import { asLines } from '../core/text/wording';
import type { Options, CommandResult } from './define';

export const LIST_OPTIONS = {
  'name-only': { describe: 'Print bare paths, one a line' },
  z: { describe: 'Print bare paths, each ended by NUL' },
} as const satisfies Options;

export const ATTACH = {
  value: 'FILE',
  repeatable: true,
  describe: 'Add context such as a build log, repeatable; - is stdin',
} as const;
export const WITH = { value: 'PATH', repeatable: true, describe: 'Add read-only files, repeatable' } as const;
export const ONTO = {
  value: 'PROPOSAL',
  describe: 'Follow up on a proposal: show its files and build on its commit',
} as const;
export const BRANCH = { value: 'NAME', describe: 'Name the branch; by default a timestamp' } as const;
export const MESSAGE = { value: 'MESSAGE', describe: 'Set the commit message' } as const;
export const ALLOW_EMPTY = { describe: 'Go on with no files; the model can then only create new ones' } as const;

export const SCOPE_SETTINGS: SettingKey[] = ['dir', 'mask'];
export const SERVER_SETTINGS: SettingKey[] = [
  'url',
  'model',
  'keyCommand',
  'temperature',
  'maxTokens',
  'context',
  'timeout',
  'keepAlive',
];
export const GATE_SETTINGS: SettingKey[] = ['gates', 'skipGate', 'strict', 'trustProject'];
export const MODEL_SETTINGS: SettingKey[] = [
  ...SERVER_SETTINGS,
  'format',
  'retries',
  'constrain',
  ...GATE_SETTINGS,
  'rules',
  'effort',
  'speculate',
  'predict',
  ...SCOPE_SETTINGS,
];
export const CHECK_SETTINGS: SettingKey[] = ['check', 'checkSetup', 'checkTimeout', 'checkWrites', 'sandbox'];
export const BRANCH_SETTINGS: SettingKey[] = ['branchPrefix', 'hooks'];

export const PILE_JSON =
  '[{index, path, readOnly, ranges?}], where ranges is [[FIRST, LAST], ...] for a file of which parts are piled';
export const PART_HELP =
  'PATH:FIRST-LAST names lines, and PATH::NAME a definition such as Class.method. The model then sees and changes only that part.';
export const USAGE_JSON = 'usage: {promptTokens, cachedTokens?, completionTokens, seconds, tokensPerSecond}';

export type ListFlags = Record<keyof typeof LIST_OPTIONS, boolean>;

export function fileList(paths: readonly string[], flags: ListFlags): string {
  if (flags.z) return paths.map((path) => `${path}\0`).join('');
  return asLines(paths.map((path, index) => (flags['name-only'] ? '' : `${index}: `) + showPath(path)));
}

/** Each part has a line of its own, under its file's index. */
export function pileOutcome(pile: readonly PileEntry[], flags: ListFlags): CommandResult {
  const json = pile.map(({ path, readOnly, parts }, index) => ({
    index,
    path,
    readOnly,
    ranges: parts && shownRanges({ ...parts, readOnly }),
  }));
  if (flags.z || flags['name-only'])
    return {
      text: fileList(
        pile.map(({ path }) => path),
        flags,
      ),
      json,
    };
  const lines = json.flatMap(({ index, path, ranges }) =>
    (ranges?.map((range) => showPart(path, range)) ?? [showPath(path)]).map((place) => `${index}: ${place}`),
  );
  return { text: asLines(lines), json };
}

export function countOf(flag: string, text = '1'): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new AgentError('usage', `--${flag} must be a whole number from 1, not '${text}'`);
}

export function messageGiven(typed: string | undefined): string | undefined {
  if (typed?.trim() === '') throw new AgentError('usage', 'the commit message is empty');
  return typed?.trim();
}
