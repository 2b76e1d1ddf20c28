import { judgeCollateral } from '../../core/evaluate/collateral';
import { compare, type Comparison } from '../../core/evaluate/collateral/comparison';
import type { FileDiff } from '../../core/evaluate/gate';
import type { Syntax } from '../../effects/syntax';
import type { Gate } from './gate';

export async function compareAll(syntax: Syntax, diffs: readonly FileDiff[]): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const { path, before, after } of diffs) {
    const versionOf = async (text: string | undefined): Promise<Parameters<typeof compare>[1]> =>
      text === undefined ? undefined : { text, outline: await syntax.outline(path, text) };
    comparisons.push(compare(path, await versionOf(before), await versionOf(after)));
  }
  return comparisons;
}

export const collateralGate: Gate = async ({ syntax }, { instruction, diffs, shown, check }) => {
  const input = { instruction, evidence: check?.failure?.output, files: shown, changes: [] };
  const { problems } = judgeCollateral(input, await compareAll(syntax, diffs));
  return { findings: problems.map(({ path = '', reason }) => ({ path, line: 1, message: reason })) };
};
