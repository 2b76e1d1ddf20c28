// Builds the view from the pile or from typed paths.
import { filesByPath, pathsOf } from '../../core/task/changes';
import { AgentError } from '../../core/errors';
import { followParts, joinParts, widenParts } from '../../core/view/extent';
import { isWritable, type Scope } from '../../core/policy/scope';
import type { Inspected } from '../../core/policy/sending';
import { pathWord, shellWord, showPath } from '../../core/text/quoting';
import type { PileEntry } from '../../core/session/session';
import type { Parts, ShownFile, View } from '../../core/task/files';
import type { Can } from '../../effects';
import type { LoadedFile } from '../../effects/read';
import { choose } from './choose';
import { cannotSend, noMatch, refuseUnwritable, sendable } from './sendable';

/** With `parts`, only those are shown, wherever their text now stands. */
export function asShown(
  { path, text, mode, dirty, withheld }: LoadedFile,
  readOnly: boolean,
  parts?: Parts,
): ShownFile {
  const file = {
    path,
    text,
    mode,
    readOnly: readOnly || withheld !== undefined,
    dirty: dirty && withheld === undefined,
  };
  if (!parts) return file;
  const shown = followParts({ ...file, ...parts }, text);
  if (shown.ranges.length > 0) return shown;
  throw new AgentError('usage', `the chosen part of ${showPath(path)} is no longer in the file`, [
    `choose it again, after: git agent pile drop ${pathWord(path)}`,
  ]);
}

/** Reads the pile now. The sending policy is applied again, since a file may have changed since it was piled. */
export async function viewOfPile({ read }: Can<'read'>, pile: readonly PileEntry[]): Promise<View> {
  const entries = filesByPath(pile);
  const loaded = await read.load(pathsOf(pile));
  const mayGo = (file: Inspected<LoadedFile>): file is LoadedFile =>
    !file.fault && (!file.withheld || entries.get(file.path)?.forced === true);
  const refused = loaded.filter((file) => !mayGo(file));
  if (refused.length > 0) throw cannotSend(refused, (path) => `git agent pile drop ${shellWord(path)}`);
  const files = loaded.filter(mayGo).map((file) => {
    const entry = entries.get(file.path);
    return asShown(file, entry?.readOnly ?? true, entry?.parts);
  });
  return { head: read.head, files };
}

/** What `send` and `tmpl` show of the pile. */
export async function viewToSend(fx: Can<'read'>, pile: readonly PileEntry[], allowEmpty: boolean): Promise<View> {
  if (pile.length > 0 || allowEmpty) return viewOfPile(fx, pile);
  throw new AgentError('nothing', 'the pile is empty', [
    'choose files with git agent find, list or pile add, or give --allow-empty',
  ]);
}

/** The read-only context of `--with`. */
export async function contextFiles(fx: Can<'read' | 'syntax'>, typed: readonly string[]): Promise<ShownFile[]> {
  const { paths, named, parts } = await choose(fx, typed);
  const files = sendable(fx, await fx.read.load(paths), named);
  if (typed.length > 0 && files.length === 0) throw noMatch(typed);
  return files.map((file) => asShown(file, true, parts.get(file.path)));
}

/** The files with their context before them. A file that is in both is shown once, and a part outranks the whole. */
export function withContext(context: readonly ShownFile[], files: readonly ShownFile[]): ShownFile[] {
  const all = filesByPath(context);
  for (const file of files) {
    const earlier = all.get(file.path);
    const join = earlier?.ranges && !file.ranges ? widenParts : joinParts;
    all.set(file.path, earlier ? join(earlier, file) : file);
  }
  return [...all.values()];
}

/** The files of `run`, which needs no pile. */
export async function viewOfPaths(
  fx: Can<'read' | 'syntax'>,
  scope: Scope,
  typed: readonly string[],
  context: readonly string[],
): Promise<View> {
  const { paths, named, parts } = await choose(fx, typed);
  refuseUnwritable(scope, named, named);
  const [loaded, extra] = await Promise.all([fx.read.load(paths), contextFiles(fx, context)]);
  const alsoContext = new Set(pathsOf(extra).filter((path) => !named.has(path)));
  const files = sendable(fx, loaded, named).map((file) =>
    asShown(
      file,
      alsoContext.has(file.path) || !isWritable(scope, file.path, named.has(file.path)),
      parts.get(file.path),
    ),
  );
  if (typed.length > 0 && files.length === 0) throw noMatch(typed);
  if (files.every(({ readOnly }) => readOnly)) refuseUnwritable(scope, pathsOf(files), named);
  return { head: fx.read.head, files: withContext(extra, files) };
}
