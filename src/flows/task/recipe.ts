// Carries a recipe's line numbers over to another commit.
import { filesByPath, pathsOf } from '../../core/task/changes';
import type { GivenFile } from '../../core/task/recipe';
import { followRanges } from '../../core/view/follow';
import type { Can } from '../../effects';

/** A part that `to` no longer holds leaves an empty list of ranges, so that it never widens to the whole file. */
export async function followRecipe(
  { read }: Can<'read'>,
  files: readonly GivenFile[],
  from: string,
  to: string,
): Promise<GivenFile[]> {
  const paths = pathsOf(files.filter(({ ranges }) => ranges));
  if (paths.length === 0 || from === to) return [...files];
  const renamed = await read.renames({ base: from, commit: to });
  const newPath = (path: string): string => renamed.get(path) ?? path;
  const [earlier, later] = await Promise.all([
    read.loadFrom(from, paths).then(filesByPath),
    read.loadFrom(to, paths.map(newPath)).then(filesByPath),
  ]);
  return files.map((file) => {
    if (!file.ranges) return file;
    const [old, fresh] = [earlier.get(file.path), later.get(newPath(file.path))];
    const ranges =
      old && fresh && !old.fault && !fresh.fault ? followRanges(old.text, fresh.text, file.ranges, true) : [];
    return { ...file, path: newPath(file.path), ranges };
  });
}
