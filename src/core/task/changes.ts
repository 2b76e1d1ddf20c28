// Adds up edits into the net change to the shown files.
import type { FileDiff } from '../evaluate/gate';
import type { FileChange } from '../reply/result';
import { followParts } from '../view/extent';
import { byPath } from '../text/paths';
import type { Target } from '../policy/writing';
import type { Change, ShownFile, View } from './files';

export const filesByPath = <T extends { path: string }>(files: readonly T[]): Map<string, T> =>
  new Map(files.map((file) => [file.path, file]));

export const pathsOf = (files: readonly { path: string }[]): string[] => files.map(({ path }) => path);

/** The files as they stand after `changes`. */
export function afterChanges(files: readonly ShownFile[], changes: readonly Change[]): ShownFile[] {
  const result = filesByPath(files);
  for (const { path, after } of changes) {
    const before = result.get(path);
    if (!after) result.delete(path);
    else if (before) result.set(path, { ...followParts(before, after.text, true), mode: after.mode });
    else result.set(path, { path, readOnly: false, dirty: false, ...after });
  }
  return [...result.values()];
}

/** Adds a reply's edits to the `earlier` changes that it was shown; gives the net change to `files`. */
export function accumulate(
  files: readonly ShownFile[],
  earlier: readonly Change[],
  edits: readonly FileChange[],
): Change[] {
  const original = filesByPath(files);
  const current = filesByPath(afterChanges(files, earlier));
  const changes = filesByPath(earlier);
  for (const { path, text, mode, renamedFrom } of edits) {
    const inherited = current.get(renamedFrom ?? path)?.mode ?? '100644';
    if (text === null && current.has(path) && !original.has(path)) changes.delete(path);
    else changes.set(path, { path, after: text === null ? null : { text, mode: mode ?? inherited } });
  }
  const differs = ({ path, after }: Change): boolean => {
    const before = original.get(path);
    return !before || !after || before.text !== after.text || before.mode !== after.mode;
  };
  return [...changes.values()].filter(differs).sort((a, b) => byPath(a.path, b.path));
}

export function targetsOf(view: Pick<View, 'files'>, changes: readonly Change[]): (Change & Target)[] {
  const shown = filesByPath(view.files);
  return changes.map(({ path, after }) => {
    const file = shown.get(path);
    return { path, after, shown: file && (file.readOnly ? 'read-only' : 'writable'), deleted: after === null };
  });
}

/** All of a view that committing `changes` needs. */
export function trimView(view: View, changes: readonly Change[]): View {
  const changed = new Set(pathsOf(changes));
  return { ...view, files: view.files.filter((file) => file.dirty || changed.has(file.path)) };
}

export function diffsOf(files: readonly ShownFile[], changes: readonly Change[]): FileDiff[] {
  const shown = filesByPath(files);
  return changes.map(({ path, after }) => ({ path, before: shown.get(path)?.text, after: after?.text }));
}
