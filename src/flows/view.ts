import { filesByPath, pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import { scopeRefusal, type Scope } from '../core/policy/scope';
import type { Inspected } from '../core/policy/sending';
import { shellWord } from '../core/quoting';
import type { PileEntry, ShownFile, View } from '../core/session';
import { somePaths } from '../core/wording';
import type { Can } from '../effects';
import type { LoadedFile } from '../effects/read';
import { beneathSnapshot } from './commit';
import { changesOf, findProposal, stepsOf } from './proposals';
import { cannotSend, choose, noMatch, refuseUnwritable, sendable } from './select';

export const asShown = ({ path, text, mode, dirty, withheld }: LoadedFile, readOnly: boolean): ShownFile => ({
  path,
  text,
  mode,
  readOnly: readOnly || withheld !== undefined,
  dirty: dirty && withheld === undefined,
});

/** Reads the pile now. The sending policy is applied again, since a file may have changed since it was piled. */
export async function viewOfPile({ read }: Can<'read'>, pile: readonly PileEntry[]): Promise<View> {
  const entries = filesByPath(pile);
  const loaded = await read.load(pathsOf(pile));
  const mayGo = (file: Inspected<LoadedFile>): file is LoadedFile =>
    !file.fault && (!file.withheld || entries.get(file.path)?.forced === true);
  const refused = loaded.filter((file) => !mayGo(file));
  if (refused.length > 0) throw cannotSend(refused, (path) => `git agent pile drop ${shellWord(path)}`);
  return {
    head: read.head,
    files: loaded.filter(mayGo).map((file) => asShown(file, entries.get(file.path)?.readOnly ?? true)),
  };
}

/** The read-only context of `--with`. */
export async function contextFiles(fx: Can<'read'>, typed: readonly string[]): Promise<ShownFile[]> {
  const { paths, named } = await choose(fx, typed);
  const files = sendable(fx, await fx.read.load(paths), named);
  if (typed.length > 0 && files.length === 0) throw noMatch(typed);
  return files.map((file) => asShown(file, true));
}

/** The files of `run`, which needs no pile. */
export async function viewOfPaths(
  fx: Can<'read'>,
  scope: Scope,
  typed: readonly string[],
  context: readonly string[],
): Promise<View> {
  const { paths, named } = await choose(fx, typed);
  refuseUnwritable(scope, named);
  const [loaded, extra] = await Promise.all([fx.read.load(paths), contextFiles(fx, context)]);
  const alsoContext = new Set(pathsOf(extra).filter((path) => !named.has(path)));
  const files = sendable(fx, loaded, named).map((file) =>
    asShown(file, alsoContext.has(file.path) || scopeRefusal(scope, file.path) !== undefined),
  );
  if (typed.length > 0 && files.length === 0) throw noMatch(typed);
  if (files.every(({ readOnly }) => readOnly)) refuseUnwritable(scope, pathsOf(files));
  return { head: fx.read.head, files: [...filesByPath([...extra, ...files]).values()] };
}

/**
 * A follow-up sees the proposal's files, and the proposal's version of the other chosen files.
 * One that the proposal lacks is read-only, since no snapshot can go beneath its commits.
 */
export async function viewOnto(fx: Can<'read'>, name: string, chosen: View): Promise<View> {
  const proposal = await findProposal(fx, name);
  const [steps, changes] = await Promise.all([stepsOf(fx, proposal), changesOf(fx, proposal)]);
  const changed = filesByPath(changes);
  const others = chosen.files.filter(({ path }) => !changed.has(path));
  const loaded = await fx.read.loadFrom(proposal.commit, pathsOf([...changes.filter(({ after }) => after), ...others]));
  const committed = filesByPath(sendable(fx, loaded, new Set()));
  const working = filesByPath(chosen.files);

  const stale = chosen.files.filter(
    ({ path, text, dirty }) =>
      (dirty || !changed.has(path)) &&
      (committed.get(path)?.text ?? text).replaceAll('\r', '') !== text.replaceAll('\r', ''),
  );
  if (stale.length > 0)
    fx.ui.warn(`the model sees ${somePaths(pathsOf(stale))} as in ${proposal.branch}, not as in your working tree`);
  const lacking = others.filter(({ path }) => !committed.has(path));
  if (lacking.length > 0)
    fx.ui.warn(`read-only, since ${proposal.branch} does not hold it: ${somePaths(pathsOf(lacking))}`);

  if ((await beneathSnapshot(fx, proposal.base)) !== undefined)
    fx.ui.warn(`${proposal.branch} stands on a snapshot of uncommitted work; pushing a follow-up would publish that`);

  const files = [
    ...[...committed.values()].map((file) => asShown(file, working.get(file.path)?.readOnly ?? false)),
    ...lacking.map((file) => ({ ...file, readOnly: true, dirty: false })),
  ];
  const instructions = [...new Set(steps.map(({ instruction }) => instruction))];
  return { head: chosen.head, onto: { commit: proposal.commit, base: proposal.base, instructions }, files };
}

/** Drops the typed paths that only the proposal has, since a follow-up shows them anyway. */
export async function besidesCreated(fx: Can<'read'>, name: string, typed: readonly string[]): Promise<string[]> {
  const created = (await changesOf(fx, await findProposal(fx, name))).filter(({ path }) => !fx.read.kindOf(path));
  return typed.filter((text) => !created.some(({ path }) => path === fx.read.locate(text)));
}

export interface PileOptions {
  onto?: string;
  allowEmpty: boolean;
}

/** What `send` and `tmpl` show. */
export async function viewToSend(
  fx: Can<'read'>,
  pile: readonly PileEntry[],
  { onto, allowEmpty }: PileOptions,
): Promise<View> {
  if (pile.length === 0 && onto === undefined && !allowEmpty) {
    throw new AgentError('nothing', 'the pile is empty', [
      'choose files with git agent list or git agent pile add, or give --allow-empty',
    ]);
  }
  const view = await viewOfPile(fx, pile);
  return onto === undefined ? view : viewOnto(fx, onto, view);
}
