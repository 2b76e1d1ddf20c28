// What the help and the man pages both say.
import { AgentError } from '../../core/errors';
import { flagOf, SETTING_KEYS, SETTINGS, type SettingKey } from '../../core/settings';
import { nearestWords } from '../../core/text/wording';
import type { CommandInfo, Option, Options } from '../define';

export const TAGLINE = 'turn an instruction and some files into a commit on a new branch';

export const OVERVIEW = [
  'A model proposes, git records, you decide. The model gets no tools: it sees the files that you chose and answers in text. Its change becomes a commit on a new branch, a proposal. Your working tree, index and HEAD change only when you run take.',
  'The pile is the files that will be sent. The ruck is the changes in the last reply. atom commits the ruck.',
];

export const COMMON_OPTIONS = {
  json: { describe: 'Print the result, or {"error": {kind, message}}, as JSON' },
  session: { value: 'NAME', describe: 'Use another session file; also GIT_AGENT_SESSION' },
  h: { describe: 'Print this help' },
} as const satisfies Options;

export const EXIT_STATUS: readonly (readonly [string, string])[] = [
  ['0', 'Done.'],
  [
    '1',
    'nothing: no file matched, the pile or the ruck is empty, there is no proposal, or there is nothing to change.',
  ],
  [
    '2',
    'usage: the arguments, the settings or the repository, or a missing or unreadable file. git: a git command failed.',
  ],
  ['3', 'server: the server failed or dropped the stream, or the prompt does not fit its window.'],
  ['4', 'reply: it holds no edit, was cut off, is ambiguous, does not apply, or fails a gate.'],
  ['5', 'policy: refused by the file policy, for sending or for writing.'],
  [
    '6',
    'check, conflict or partial: a check failed, review has a finding, take or meld conflicts, resolve leaves a conflict, a hook refused take --commit, or some files of each failed.',
  ],
  ['130, 143', 'interrupted.'],
];

export function settingOptions(keys: readonly SettingKey[] = SETTING_KEYS): Options {
  const entries = keys.map((key): [string, Option] => {
    const { value, repeatable, describe, default: fallback } = SETTINGS[key];
    return [flagOf(key), { value, repeatable, describe: fallback ? `${describe} (default ${fallback})` : describe }];
  });
  return Object.fromEntries(entries);
}

export const dashed = (name: string): string => (name.length === 1 ? `-${name}` : `--${name}`);

export const optionRows = (options: Options): [string, string][] =>
  Object.entries(options).map(([name, { value, describe }]) => [`${dashed(name)} ${value ?? ''}`.trim(), describe]);

/** The options that a command's help lists. */
export function listedOptions({ options, settings = [], needs }: CommandInfo): Options {
  const { session, ...always } = COMMON_OPTIONS;
  return { ...options, ...settingOptions(settings), ...(needs.includes('state') ? { session } : {}), ...always };
}

export const synopses = ({ name, usage }: CommandInfo): string[] =>
  usage.map((form) => `git agent ${name} ${form}`.trim());

export function didYouMean(typed: string, words: readonly string[]): string[] {
  const near = nearestWords(typed, words).slice(0, 3);
  return near.length > 0 ? [`did you mean ${near.join(' or ')}?`] : [];
}

export function commandNamed<C extends CommandInfo>(commands: readonly C[], name: string): C {
  const command = commands.find((candidate) => candidate.name === name);
  if (command) return command;
  const near = didYouMean(
    name,
    commands.map((candidate) => candidate.name),
  );
  throw new AgentError('usage', `'${name}' is not a git agent command`, [...near, 'git agent help lists them']);
}
