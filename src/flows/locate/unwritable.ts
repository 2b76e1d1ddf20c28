// Stops before any request where the instruction cannot be carried out as things stand.
import { AgentError } from '../../core/errors';
import {
  companionsAskedFor,
  companionsOf,
  holdsOwnTests,
  pathsAskedFor,
  type Companion,
} from '../../core/locate/companions';
import { placesInLog } from '../../core/locate/log-places';
import { isTestFile } from '../../core/locate/roles';
import { spellingFault } from '../../core/policy/names';
import { policyError, scopeRefusal, type Refusal, type Scope } from '../../core/policy/scope';
import type { View } from '../../core/task/files';
import { folderOf } from '../../core/text/paths';
import { somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';

const ASKED_FOR: Record<Companion, string> = {
  test: 'a test',
  changelog: 'a changelog entry',
  readme: 'a change to the README',
  docs: 'docs',
};

/** Throws if the instruction asks for a test, docs or a path, and the repository keeps those where the model may not write. */
export async function refuseHalfChange(
  { read }: Can<'read'>,
  scope: Scope,
  instruction: string,
  { files }: View,
): Promise<void> {
  const [kinds, paths] = [companionsAskedFor(instruction), pathsAskedFor(instruction)];
  if (kinds.length + paths.length === 0) return;
  const listed = await read.filesIn(['.']);
  const writable = files.filter(({ readOnly }) => !readOnly);
  const because = (what: string, path: string): Refusal[] => {
    const refusal = scopeRefusal(scope, path);
    return refusal ? [{ ...refusal, reason: `${refusal.reason}, and the instruction asks for ${what}` }] : [];
  };
  const hasPlaceForTests =
    writable.some(({ path, text }) => isTestFile(path) || holdsOwnTests(text)) ||
    scope.dirs.some((dir) => isTestFile(`${dir}/`)) ||
    [...placesInLog(instruction)].some(
      ({ path }) => isTestFile(path) && path.includes('/') && !scopeRefusal(scope, path),
    );

  const forKinds = kinds.flatMap((kind) => {
    const places = companionsOf(kind, writable.at(-1)?.path ?? '.', listed);
    const hasPlace = (kind === 'test' && hasPlaceForTests) || places.some((path) => !scopeRefusal(scope, path));
    return hasPlace || places[0] === undefined ? [] : because(ASKED_FOR[kind], places[0]);
  });
  // A word such as `Node.js` is a path only if it is a file, or lies in a folder that exists.
  const isPath = (path: string): boolean =>
    listed.includes(path) || (path.includes('/') && !spellingFault(path) && read.kindOf(folderOf(path)) === 'folder');
  const isShortFor = (path: string): boolean => writable.some((file) => `/${file.path}`.endsWith(`/${path}`));
  const forPaths = paths
    .filter((path) => isPath(path) && !isShortFor(path))
    .flatMap((path) => because('a change there', path));
  const refusals = new Map([...forKinds, ...forPaths].map((refusal) => [refusal.path, refusal]));
  if (refusals.size > 0) throw policyError([...refusals.values()]);
}

/** Names the flag for files that the model sees and may not write, in case the change should have reached them. */
export function warnUnwritable({ ui }: Can<never>, scope: Scope, paths: readonly string[]): void {
  const refusals = paths.flatMap((path) => scopeRefusal(scope, path) ?? []);
  if (refusals.length === 0) return;
  const names = somePaths(refusals.map(({ path }) => path));
  ui.warn([`the model may read but not change ${names}`, ...policyError(refusals).hints].join('; '));
}

/** A conflict is known from the index, and no search for words finds it. */
export async function pointToResolve({ search, ui }: Can<'search'>, instruction: string): Promise<void> {
  const unmerged = await search.unmergedPaths();
  if (unmerged.length === 0) return;
  const message = `there are unresolved conflicts in ${somePaths(unmerged)}`;
  const hint = 'to resolve them: git agent resolve';
  if (/\bconflict/i.test(instruction))
    throw new AgentError('usage', message, [
      hint,
      'if the instruction is about something else, give the path of its file',
    ]);
  ui.warn(`${message}; ${hint}`);
}
