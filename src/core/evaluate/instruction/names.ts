// Finds a new definition or file that goes by another name than the instruction gives it.
import { isTestFile } from '../../locate/roles';
import { ownName } from '../../syntax/definitions';
import { baseName } from '../../text/paths';
import type { Comparison } from '../collateral/comparison';
import type { Judged } from '../collateral/judged';
import { relativeDistance, spellsOut } from './mentions';

/** What is spelt like a name in code: snake_case, camelCase, a call, or a word in backticks. */
export const findCodeNames = (instruction: string): string[] => [
  ...new Set(
    instruction.match(
      /(?<![\w./-])(?:[a-z\d]+(?:_[a-z\d]+|[A-Z][a-z\d]+)+(?![\w/-]|\.\w)|[A-Za-z]\w+(?=\((?!s\))))|(?<=`)[A-Za-z_]\w+(?=`)/g,
    ),
  ),
];

/** A new definition under another name than one which the instruction has and no file does. */
export function judgeAbsentName(name: string, files: readonly Comparison[], instruction: string): Judged[] {
  const fresh = files.flatMap(({ path, before, after }) =>
    after.definitions
      .filter((one) => !before.definitions.some((old) => old.name === one.name) && !isTestFile(path))
      .map((one) => ({ path, line: one.range[0], own: ownName(one.name) })),
  );
  const [nearest] = fresh
    .filter(({ own }) => !spellsOut(instruction, own))
    .sort((a, b) => relativeDistance(a.own, name) - relativeDistance(b.own, name));
  if (!nearest || relativeDistance(nearest.own, name) > 0.7) return [];
  const message = `the instruction names ${name}, but the result has ${nearest.own}`;
  return [{ path: nearest.path, line: nearest.line, message, isCertain: false }];
}

/** A new file under another path than one which the instruction has and the repository lacks. */
export function judgeAbsentPaths(created: readonly string[], paths: readonly string[], instruction: string): Judged[] {
  const named = instruction.match(/(?<![\w:/.-])[\w-][\w./-]*\.[a-z]\w{0,5}(?![\w(])/g) ?? [];
  const absent = named.filter((one) => !paths.some((path) => path === one || path.endsWith(`/${one}`)));
  return created.flatMap((path) => {
    const meant = absent.find((one) => relativeDistance(baseName(one), baseName(path)) <= 0.5);
    if (meant === undefined || named.some((one) => path.endsWith(one))) return [];
    return {
      path,
      line: 1,
      message: `the instruction names ${meant}, but the change creates this file`,
      isCertain: false,
    };
  });
}
