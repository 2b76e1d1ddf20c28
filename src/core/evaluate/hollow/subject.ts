// What the rules of the hollow gate are given, and the helpers that they share.
import { addedLines, removedLines, type Comparison } from '../collateral/comparison';
import type { Judged } from '../collateral/judged';
import { holderAt, joinLines, linesOfDefinition, type Line, type AnalysedText } from '../collateral/version';
import type { GateInput } from '../gate';
import { isTestFile } from '../../locate/roles';
import type { FunctionOrHandler } from './blocks';

/** A changed file, with the functions and handlers that hold its new lines. */
export interface InspectedFile extends Comparison {
  blocks: FunctionOrHandler[];
}

export interface Circumstances extends Pick<GateInput, 'instruction' | 'check'> {
  files: readonly InspectedFile[];
  /** The change is offered as the fix for a check that failed without it. */
  isFix: boolean;
}

export const annotate = (
  { path }: Comparison,
  { index }: Pick<Line, 'index'>,
  message: string,
  isCertain: boolean,
): Judged => ({
  path,
  line: index + 1,
  message,
  isCertain,
});

/** The new lines that match, unless as many old ones did: then they were only edited or moved. */
export function findGained(file: Comparison, matches: (line: Line) => boolean): Line[] {
  const added = addedLines(file).filter(matches);
  return added.length > removedLines(file).filter(matches).length ? added : [];
}

/** True in a test file, and in a Rust test beside the code. */
export function isTestCode(path: string, version: AnalysedText, { index }: Line): boolean {
  if (isTestFile(path)) return true;
  const holder = path.endsWith('.rs') ? holderAt(version, index) : undefined;
  const outer = version.definitions.filter(({ name }) => `${holder?.name}.`.startsWith(`${name}.`));
  return outer.some((one) =>
    /#\[(?:cfg\(test\)|(?:\w+::)?test\b)/.test(
      joinLines(linesOfDefinition(version, one), 'masked').split('{', 1).join(),
    ),
  );
}
