// The collateral gate, and the comparison of files that it shares with the instruction and hollow gates.
import { judgeCollateral } from '../../core/evaluate/collateral';
import { compareVersions, type Comparison } from '../../core/evaluate/collateral/comparison';
import { createVersion, readRegions, type AnalysedText } from '../../core/evaluate/collateral/version';
import type { FileDiff } from '../../core/evaluate/gate';
import type { Syntax } from '../../effects/syntax';
import type { Gate } from './gate';

export async function readVersion(syntax: Syntax, path: string, text: string | undefined): Promise<AnalysedText> {
  const outline = text === undefined ? undefined : await syntax.outline(path, text);
  return createVersion(path, text, outline, outline && (await syntax.readTree(path, text ?? '', readRegions)));
}

async function compareFile(syntax: Syntax, diff: FileDiff): Promise<Comparison> {
  const { path } = diff;
  const [before, after] = [await readVersion(syntax, path, diff.before), await readVersion(syntax, path, diff.after)];
  const [isNew, isDeleted] = [diff.before === undefined, diff.after === undefined];
  return { path, isNew, isDeleted, before, after, ...compareVersions(before, after) };
}

const compared = new WeakMap<readonly FileDiff[], Promise<Comparison[]>>();

export function compareFiles(syntax: Syntax, diffs: readonly FileDiff[]): Promise<Comparison[]> {
  const comparisons = compared.get(diffs) ?? Promise.all(diffs.map((diff) => compareFile(syntax, diff)));
  compared.set(diffs, comparisons);
  return comparisons;
}

export const collateralGate: Gate = async ({ syntax }, input) =>
  judgeCollateral(await compareFiles(syntax, input.diffs), input);
