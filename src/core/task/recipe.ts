// The recipe: a task as a commit stores it, so that `redo` can set it again.
import * as z from 'zod/mini';
import { mergeRanges } from '../text/lines';
import { givenFile } from '../session/schemas';
import type { Change, ShownFile } from './files';

export type GivenFile = Pick<ShownFile, 'path' | 'ranges'> & { readOnly?: boolean };

/** A fetched proposal brings one along, so it holds no command, URL or policy. */
export interface Recipe {
  /** Absent where the commit message holds it. */
  instruction?: string;
  /** Besides the changed files that were shown whole. */
  files: GivenFile[];
  /** Its goal was to make a check pass, so the tests were protected. */
  fix?: boolean;
}

const recipeSchema: z.ZodMiniType<Recipe> = z.object({
  instruction: z.optional(z.string()),
  files: z.array(givenFile),
  fix: z.optional(z.boolean()),
});

// The recipe is one line of a commit message, so a pile of thousands must not go into it.
const MOST_UNCHANGED_FILES = 40;

export function recipeFiles(
  files: readonly Pick<ShownFile, 'path' | 'ranges' | 'readOnly'>[],
  changes: readonly Pick<Change, 'path'>[],
): Recipe['files'] {
  const changed = new Set(changes.map(({ path }) => path));
  let unchanged = 0;
  return files
    .filter(({ path, ranges }) => (changed.has(path) ? ranges : ++unchanged <= MOST_UNCHANGED_FILES))
    .map(({ path, ranges, readOnly }) => ({ path, ranges, readOnly: readOnly || undefined }));
}

/** What a chain of recipes gave the model. A changed file is writable, in all the parts that any step could write. */
export function givenIn(recipes: readonly (Recipe | undefined)[], changed: readonly string[]): Recipe['files'] {
  // The first step comes last and so wins, since its line numbers are the base's.
  const all = recipes.toReversed().flatMap((recipe) => recipe?.files ?? []);
  const writable = changed.map((path) => {
    const ranges = all.flatMap((file) => (file.path === path && !file.readOnly ? (file.ranges ?? []) : []));
    return { path, ranges: ranges.length > 0 ? mergeRanges(ranges) : undefined };
  });
  return [...writable, ...all.filter(({ path }) => !changed.includes(path))];
}

/** Undefined for a recipe that is damaged; the proposal is then redone from its message and its changed files. */
export function parseRecipe(text: string): Recipe | undefined {
  try {
    return recipeSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
