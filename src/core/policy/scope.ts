// Where the settings let the model write, and the error for a path outside that.
import { AgentError } from '../errors';
import { baseName, folderOf, globMatcher, isWithin, lineage } from '../text/paths';
import { shellWord, showPath } from '../text/quoting';
import { rulesMatcher } from '../view/rules';
import { plainPath, spellingFault } from './names';

/** Where the settings let the model write. */
export interface Scope {
  dirs: readonly string[];
  masks: readonly string[];
  fitsMask(path: string): boolean;
  /** Root-relative places whose content runs or steers something, in `plainPath` spelling. */
  guarded: readonly string[];
  /** Whether a file holds rules for the model, which it may write only when the user names that file. */
  isRules(path: string): boolean;
  /** Under `fix`, the tests and the check's configuration: a new one could make the check pass without a fix. */
  isProtected?(path: string): boolean;
  /** Under `each`, the one file that a request may write. */
  onlyPath?: string;
}

export interface Refusal {
  path: string;
  /** Completes a sentence that starts with the path. */
  reason: string;
  hint?: string;
  /** The values of a setting that would allow it. */
  dir?: readonly string[];
  mask?: readonly string[];
}

const GUARDED_AT_ROOT = ['llm', '.github/workflows', '.gitlab-ci.yml'];
const GUARDED_ANYWHERE = ['.gitmodules', '.gitattributes', '.husky', '.githooks', '.git-hooks', '.hooks'];

function tidyDir(dir: string): string {
  const names = dir.split('/').filter((name) => name !== '' && name !== '.');
  if (dir.startsWith('/') || names.includes('..') || /[*?]/.test(dir)) {
    throw new AgentError('usage', `agent.dir must be a folder named from the repository root, not '${dir}'`, [
      'write it as in --dir src; patterns belong in agent.mask',
    ]);
  }
  return names.join('/') || '.';
}

export function makeScope(
  dirs: readonly string[],
  masks: readonly string[] = [],
  hooksFolder?: string,
  rules?: readonly string[],
): Scope {
  const matchers = masks.map(globMatcher);
  return {
    dirs: [...new Set(dirs.map(tidyDir))],
    masks,
    fitsMask: (path) => matchers.length === 0 || matchers.some((matches) => matches(path)),
    isRules: rulesMatcher(rules),
    guarded: hooksFolder ? [...GUARDED_AT_ROOT, plainPath(hooksFolder)] : GUARDED_AT_ROOT,
  };
}

/** The innermost guarded file or folder on this path, as the path spells it. */
function guardOf(scope: Scope, path: string): string | undefined {
  const depth = lineage(plainPath(path)).findLastIndex(
    (place) => scope.guarded.includes(place) || GUARDED_ANYWHERE.includes(baseName(place)),
  );
  return depth < 0 ? undefined : lineage(path)[depth];
}

export function scopeRefusal(scope: Scope, path: string): Refusal | undefined {
  const fault = spellingFault(path);
  if (fault) return { path, reason: fault };
  const { dirs, masks } = scope;
  const holders = dirs.filter((dir) => isWithin(dir, path));
  const guard = guardOf(scope, path);
  if (holders.length === 0) {
    const widened = guard ?? (folderOf(path) === '.' ? '.' : path.slice(0, path.indexOf('/')));
    const reason = `is outside the writable folder${dirs.length > 1 ? 's' : ''} ${dirs.join(', ')}`;
    return { path, reason, dir: [...dirs, widened] };
  }
  if (guard && !holders.some((dir) => isWithin(guard, dir))) {
    const reason = `is protected: it is writable only when agent.dir names ${showPath(guard)}`;
    return { path, reason, dir: [...dirs, guard] };
  }
  if (!scope.fitsMask(path)) {
    return { path, reason: `does not fit the mask ${masks.join(', ')}`, mask: [...masks, path] };
  }
  return undefined;
}

export const rulesRefusal = (path: string): Refusal => ({
  path,
  reason: 'holds rules for the model, so it is writable only when it exists and you name it',
});

/** As `scopeRefusal`, for a file that the user has chosen: by name, or else by a folder, a pattern or a search. */
export const choiceRefusal = (scope: Scope, path: string, isNamed: boolean): Refusal | undefined =>
  scopeRefusal(scope, path) ?? (!isNamed && scope.isRules(path) ? rulesRefusal(path) : undefined);

export const isWritable = (scope: Scope, path: string, isNamed: boolean): boolean =>
  !choiceRefusal(scope, path, isNamed);

const MOST_REFUSALS = 20;

/** One hint for all the paths, since each setting replaces the last. */
function widening(refusals: readonly Refusal[]): string[] {
  const keys = (['dir', 'mask'] as const).filter((key) => refusals.some((refusal) => refusal[key]));
  const flags = keys.flatMap((key) =>
    refusals.flatMap((refusal) => refusal[key] ?? []).map((value) => `--${key} ${shellWord(value)}`),
  );
  const settings = keys.map((key) => `agent.${key}`).join(' and ');
  return keys.length > 0 ? [`to allow it, add ${[...new Set(flags)].join(' ')}, or set ${settings}`] : [];
}

export function policyError(refusals: readonly Refusal[]): AgentError {
  const shown = refusals.slice(0, MOST_REFUSALS);
  const lines = shown.map(({ path, reason }) => `${showPath(path)} ${reason}`);
  if (refusals.length > shown.length) lines.push(`and ${refusals.length - shown.length} more`);
  return new AgentError('policy', lines.join('\n'), [
    ...widening(shown),
    ...new Set(shown.flatMap(({ hint }) => hint ?? [])),
  ]);
}
