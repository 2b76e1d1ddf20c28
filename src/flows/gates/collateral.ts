import { filesByPath } from '../../core/changes';
import { judgeCollateral } from '../../core/gates/collateral';
import { compare, type Comparison } from '../../core/gates/collateral/comparison';
import { syntaxGate } from './syntax';
import type { Gate } from './tools';

export const collateralGate: Gate = async (tools, candidate) => {
  if (!tools.settings.gates) return {};
  const known = filesByPath(candidate.files);
  const comparisons: Comparison[] = [];
  for (const { path, after } of candidate.changes) {
    const versionOf = async (text: string | undefined): Promise<Parameters<typeof compare>[1]> =>
      text === undefined ? undefined : { text, outline: await tools.syntax.outline(path, text) };
    comparisons.push(compare(path, await versionOf(known.get(path)?.text), await versionOf(after?.text)));
  }
  const { problems, changes, mended } = judgeCollateral(candidate, comparisons);
  const refuse = (found: typeof problems): Awaited<ReturnType<Gate>> => ({
    finding: {
      kind: 'unusable',
      problems: found,
      lifting: 'if that is meant, say so in the instruction, or give --no-gates',
    },
  });
  if (problems.length > 0) return refuse(problems);
  if (mended.length === 0) return {};
  // Old lines may not fit among the new ones, and then the right result is not certain after all.
  if ((await syntaxGate(tools, { ...candidate, changes })).finding) return refuse(mended.map(({ problem }) => problem));
  return { changes, notes: mended.map(({ note }) => note) };
};
