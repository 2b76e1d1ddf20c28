// The hollow gate: work that only looks done, such as a stub, a skipped test or a silenced check.
import { addedLines, type Comparison } from '../../core/evaluate/collateral/comparison';
import { splitByCertainty, type Judged } from '../../core/evaluate/collateral/judged';
import type { Codebase } from '../../core/evaluate/gate';
import { readBlocks } from '../../core/evaluate/hollow/blocks';
import * as evasions from '../../core/evaluate/hollow/evasions';
import { findBranches, judgeBranch } from '../../core/evaluate/hollow/special-cases';
import { findStubs } from '../../core/evaluate/hollow/stubs';
import type { InspectedFile, Circumstances } from '../../core/evaluate/hollow/subject';
import * as tests from '../../core/evaluate/hollow/tests';
import { hasGeneratedName, isTestFile } from '../../core/locate/roles';
import type { Syntax } from '../../effects/syntax';
import { compareFiles } from './collateral';
import type { Gate } from './gate';

const RULES = [
  findStubs,
  tests.findSkippedTests,
  tests.findTautologies,
  tests.findRewrittenInlineTests,
  tests.findLostAssertions,
  evasions.findSuppressions,
  evasions.findBlanketHandlers,
  evasions.findEarlyExits,
  evasions.findNarrowedRunners,
];
const MOST_TEST_FILES = 50;

async function withBlocks(syntax: Syntax, file: Comparison): Promise<InspectedFile> {
  const lines = [...addedLines(file).map(({ index }) => index + 1), ...file.hunks.map(({ freshAt }) => freshAt)];
  const blocks = await syntax.readTree(file.path, file.after.text, (root, language) =>
    readBlocks(root, language, lines),
  );
  return { ...file, blocks: blocks ?? [] };
}

async function findSpecialCases(codebase: Codebase, circumstances: Circumstances): Promise<Judged[]> {
  const branches = circumstances.check ? circumstances.files.flatMap((file) => findBranches(file, circumstances)) : [];
  if (branches.length === 0) return [];
  const paths = await codebase.filesHolding(branches.flatMap(({ inputs }) => inputs));
  // The tests that the failure names come first, since a short input may be in many.
  const isNamed = (path: string): number => Number(circumstances.check?.failure?.output.includes(path) ?? false);
  const likeliest = paths.filter(isTestFile).sort((a, b) => isNamed(b) - isNamed(a));
  const sources = await codebase.load(likeliest.slice(0, MOST_TEST_FILES));
  return branches.flatMap((branch) => judgeBranch(branch, sources, circumstances.isFix));
}

export const hollowGate: Gate = async ({ syntax }, { instruction, diffs, codebase, check }) => {
  const compared = (await compareFiles(syntax, diffs)).filter(({ path }) => !hasGeneratedName(path));
  const files = await Promise.all(compared.map((file) => withBlocks(syntax, file)));
  const circumstances = { instruction, check, files, isFix: check?.failure !== undefined && !check.isOwnFailure };
  const judged = [
    ...files.flatMap((file) => RULES.flatMap((rule) => rule(file, circumstances))),
    ...(await findSpecialCases(codebase, circumstances)),
  ].sort((a, b) => Number(b.isCertain) - Number(a.isCertain));
  // Two rules may see one fault.
  return splitByCertainty(
    judged.filter((one) => judged.find(({ path, line }) => path === one.path && line === one.line) === one),
  );
};
