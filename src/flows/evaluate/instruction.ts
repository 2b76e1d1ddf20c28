// The instruction gate: holds a change to the texts, names and paths that its instruction spells out.
import type { Comparison } from '../../core/evaluate/collateral/comparison';
import { editsIn } from '../../core/evaluate/collateral/focus';
import { splitByCertainty, type Judged } from '../../core/evaluate/collateral/judged';
import type { GateInput } from '../../core/evaluate/gate';
import { findReplacements, judgeLeftovers } from '../../core/evaluate/instruction/leftovers';
import { holdsWhole } from '../../core/evaluate/instruction/mentions';
import { findAbsentQuotes, judgeAbsentQuote } from '../../core/evaluate/instruction/missing';
import { findCodeNames, judgeAbsentName, judgeAbsentPaths } from '../../core/evaluate/instruction/names';
import { findQuotes } from '../../core/evaluate/instruction/quotes';
import { hasGeneratedName } from '../../core/locate/roles';
import { pathsOf } from '../../core/task/changes';
import { compareFiles } from './collateral';
import type { Gate } from './gate';

const MOST_FILES = 100;
const MOST_NAMES = 3;

async function judgeQuotes(
  { instruction, shown, codebase }: GateInput,
  files: readonly Comparison[],
): Promise<Judged[]> {
  const [quotes, edits] = [findQuotes(instruction), editsIn(files)];
  const replacements = findReplacements(edits, quotes);
  const absent = findAbsentQuotes(files, quotes)
    .map((quote) => ({ quote, judged: judgeAbsentQuote(quote, { instruction, quotes, edits, replacements }) }))
    .filter(({ judged }) => judged.length > 0);
  const wanted = [...replacements.map(({ old }) => old), ...absent.map(({ quote }) => quote.text)];
  if (wanted.length === 0) return [];
  const isShown = (path: string): number => Number(shown.some((file) => file.path === path));
  const paths = (await codebase.filesHolding(wanted)).filter((path) => !hasGeneratedName(path));
  const sources = await codebase.load(paths.sort((a, b) => isShown(b) - isShown(a)).slice(0, MOST_FILES));
  return [
    ...replacements.flatMap((one) => judgeLeftovers(one, sources, { instruction, shown, quotes, files })),
    // A text that another file has may only be cited, so it is no more than a doubt.
    ...absent.flatMap(({ quote, judged }) =>
      sources.some(({ text }) => text.includes(quote.text))
        ? judged.filter(({ isCertain }) => isCertain).map((one) => ({ ...one, isCertain: false }))
        : judged,
    ),
  ];
}

async function judgeNames({ instruction, codebase }: GateInput, files: readonly Comparison[]): Promise<Judged[]> {
  const suspects = findCodeNames(instruction)
    .filter((name) => !files.some(({ before, after }) => holdsWhole(before.text, name) || holdsWhole(after.text, name)))
    .map((name) => ({ name, judged: judgeAbsentName(name, files, instruction) }))
    .filter(({ judged }) => judged.length > 0);
  const judged: Judged[] = [];
  for (const suspect of suspects.slice(0, MOST_NAMES))
    if ((await codebase.filesHolding([suspect.name], true)).length === 0) judged.push(...suspect.judged);
  const created = pathsOf(files.filter(({ isNew }) => isNew));
  if (created.length === 0) return judged;
  return [...judged, ...judgeAbsentPaths(created, [...pathsOf(files), ...(await codebase.paths())], instruction)];
}

export const instructionGate: Gate = async ({ syntax }, input) => {
  if (input.instruction === '') return {};
  const files = await compareFiles(syntax, input.diffs);
  return splitByCertainty((await Promise.all([judgeQuotes(input, files), judgeNames(input, files)])).flat());
};
