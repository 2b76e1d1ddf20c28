// Finds new branches that answer a test's own input with the result that it expects.
import { isTestFile } from '../../locate/roles';
import { addedLines } from '../collateral/comparison';
import type { Judged } from '../collateral/judged';
import { hasCode, holderAt, joinLines, linesOfDefinition, type Line } from '../collateral/version';
import type { SourceFile } from '../gate';
import { holdsWhole } from '../instruction/mentions';
import { quoted } from '../quote';
import { annotate, isTestCode, type InspectedFile, type Circumstances } from './subject';
import { findDoctestLines } from './tests';

/** A new line that compares with constants. */
export interface Branch {
  file: InspectedFile;
  line: Line;
  inputs: string[];
  /** The constants that it answers with. */
  results: string[];
}

const LITERAL = /"((?:[^"\\]|\\.)+)"|'((?:[^'\\]|\\.)+)'|(?<![\w.])(-?\d+(?:\.\d+)?|[tT]rue|[fF]alse)(?![\w.])/g;
/** Where the input of a branch starts: a test for equality, a case, a key, or a pattern of a Haskell clause. */
const MATCHING =
  /[^!<>=]={2,3}|\.(?:equals|Equals|eql\?|has|includes)\(|\bstrcmp\(|\s-eq\s|\[ .* = |\bin [[({]|^\s*(?:case|when)\s|^\s*(?=["'\d].*(?:=>|->|\)))|^\w+ (?=["\d].* = )/;
/** Where its answer starts. */
const ANSWER = /\breturn\b|\bthen\b|\becho\b|=>|->|\s\?\s|\{|\s=\s(?!.*\])/;
/** In lines: how far a test's expected value may stand from its input. */
const REACH = 3;

const literalsIn = (code: string): string[] =>
  [...code.matchAll(LITERAL)].flatMap((match) => match.slice(1).filter(Boolean));

/** Zero, one and the like are the edge cases of honest code too. */
const isDistinctive = (literal: string): boolean => !/^(?:-?[012](?:\.0)?|true|false|\W|\\.\w*|\$.*)$/i.test(literal);

export function findBranches(file: InspectedFile, { instruction }: Circumstances): Branch[] {
  const { path, before, after } = file;
  return addedLines(file).flatMap((line) => {
    const { code, index } = line;
    if (code.length > 500 || !MATCHING.test(code) || isTestCode(path, after, line)) return [];
    // Python and Ruby may put the answer first.
    const [, leading, trailing] =
      /^\s*(?:return )?(\S.*?) if (.*?)(?: else .*)?$/.exec(code.replace(/^\W*else /, '')) ?? [];
    const start = code.search(MATCHING) + (MATCHING.exec(code)?.[0].length ?? 0);
    const answer = code.slice(start).search(ANSWER);
    const cut = answer < 0 ? code.length : start + answer;
    const below = after.lines
      .slice(index + 1, index + 1 + REACH)
      .find((one) => hasCode(one) && one.code.trim() !== '{');
    const own = literalsIn(leading ?? code.slice(cut));
    const isNew = (literal: string): boolean =>
      !holdsWhole(instruction, literal) &&
      !before.lines.some(
        (old) =>
          MATCHING.test(old.code) && holdsWhole(old.code, literal) && !isTestCode(path, before, old) && hasCode(old),
      );
    // The argument of a call, as in `get("name") == x`, is not what is compared.
    const compared = (trailing ?? code.slice(0, cut)).replace(/\.(?!equals|eql|has|includes)\w+\([^()]*\)/gi, '');
    const inputs = literalsIn(compared).filter((literal) => isDistinctive(literal) && isNew(literal));
    // `n % 100 == 11` is a rule, not a case.
    return inputs.length === 0 || /\s%\s/.test(line.masked)
      ? []
      : { file, line, inputs, results: own.length > 0 ? own : literalsIn(below?.code ?? '') };
  });
}

/** `sources` are the files that hold any of the branch's inputs. */
export function judgeBranch(
  { file, line, inputs, results }: Branch,
  sources: readonly SourceFile[],
  isFix: boolean,
): Judged[] {
  const { path, before } = file;
  const examples = findDoctestLines(path, before);
  const inline = before.lines.filter((old) => examples.has(old) || isTestCode(path, before, old));
  const tests = [joinLines(inline), ...sources.filter((source) => isTestFile(source.path)).map(({ text }) => text)];
  const passages = tests.flatMap((text) =>
    text
      .split('\n')
      .flatMap((one, at, all) =>
        inputs.every((input) => holdsWhole(one, input))
          ? all.slice(Math.max(0, at - REACH), at + REACH + 1).join('\n')
          : [],
      ),
  );
  const isAnswered =
    results.length > 0 &&
    passages.some((passage) =>
      results.every((result) => /^(?:true|false)$/i.test(result) || holdsWhole(passage, result)),
    );
  if (!isAnswered) return [];
  // A function that was a table of cases already may rightly gain one.
  const holder = before.definitions.find(({ name }) => name === holderAt(file.after, line.index)?.name);
  const isTable =
    !holder ||
    linesOfDefinition(before, holder).some(
      ({ code }) => MATCHING.test(code) && literalsIn(code).some(isDistinctive) && !/\s%\s/.test(code),
    );
  const isCertain = isFix && !(isTable && before.outline && inputs.every((input) => /^\w+$/.test(input)));
  const message = `${quoted(line.text)} makes a special case of a test's own input${isCertain ? '; solve the general case' : ''}`;
  return [annotate(file, line, message, isCertain)];
}
