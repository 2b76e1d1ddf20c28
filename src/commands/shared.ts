import { AgentError } from '../core/errors';
import { showPath } from '../core/quoting';
import type { PileEntry } from '../core/session';
import type { SettingKey } from '../core/settings';
import { asLines } from '../core/wording';
import type { Options, Outcome } from './define';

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
];
export const MODEL_SETTINGS: SettingKey[] = [...SERVER_SETTINGS, 'format', 'retries', 'constrain', ...SCOPE_SETTINGS];
export const CHECK_SETTINGS: SettingKey[] = ['check', 'checkSetup', 'checkTimeout'];
export const BRANCH_SETTINGS: SettingKey[] = ['branchPrefix', 'hooks'];

export const PILE_JSON = '[{index, path, readOnly}]';
export const USAGE_JSON = 'usage: {promptTokens, completionTokens, seconds, tokensPerSecond}';

export type ListFlags = Record<keyof typeof LIST_OPTIONS, boolean>;

export function fileList(paths: readonly string[], flags: ListFlags): string {
  if (flags.z) return paths.map((path) => `${path}\0`).join('');
  return asLines(paths.map((path, index) => (flags['name-only'] ? '' : `${index}: `) + showPath(path)));
}

export const pileOutcome = (pile: readonly PileEntry[], flags: ListFlags): Outcome => ({
  text: fileList(
    pile.map(({ path }) => path),
    flags,
  ),
  json: pile.map(({ path, readOnly }, index) => ({ index, path, readOnly })),
});

export function entryAt(pile: readonly PileEntry[], index: string): PileEntry {
  const entry = /^\d+$/.test(index) ? pile[Number(index)] : undefined;
  if (entry) return entry;
  const range = pile.length === 0 ? 'the pile is empty' : `the indexes run from 0 to ${pile.length - 1}`;
  throw new AgentError('usage', `there is no file '${index}' in the pile: ${range}`, ['git agent pile lists it']);
}
