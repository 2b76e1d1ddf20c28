// Gathers what tells source from generated and vendored files: attributes and compilers' settings.
import { isCompilerConfig, originFinder, outputFoldersOf, type Origin } from '../../core/locate/origin';
import type { Can } from '../../effects';

/** `listed` is every file of the repository. */
export async function originsOf(
  { search }: Can<'search'>,
  paths: readonly string[],
  listed: readonly string[],
): Promise<Map<string, Origin>> {
  const marks = await search.linguistMarks(paths);
  const outputFolders = listed
    .filter(isCompilerConfig)
    .flatMap((path) => outputFoldersOf({ path, text: search.peek(path) }));
  const originOf = originFinder(listed, outputFolders);
  return new Map(paths.map((path) => [path, originOf(path, marks.get(path))]));
}
