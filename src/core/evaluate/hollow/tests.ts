// Finds tests that a change skips, empties or rewrites, in place of making them pass.
import { termsIn } from '../../locate/words';
import { isTestFile } from '../../locate/roles';
import { ownName } from '../../syntax/definitions';
import { addedLines, lineAfterChange, removedLines, type Comparison } from '../collateral/comparison';
import type { Judged } from '../collateral/judged';
import { hasCode, holderAt, linesOfDefinition, type Line, type AnalysedText } from '../collateral/version';
import { sharesTerm, spellsOut } from '../instruction/mentions';
import { quoted } from '../quote';
import { ASSERTION, SKIP, TAUTOLOGY } from './patterns';
import { annotate, findGained, isTestCode, type Circumstances } from './subject';

const isTautology = ({ code }: Line): boolean => code.length < 500 && TAUTOLOGY.test(code.replace(/\s/g, ''));
const isAssertion = (line: Line): boolean =>
  ASSERTION.test(line.masked) && !/^\s*(?:import|from|use|using)\s|\brequire\(/.test(line.masked) && !isTautology(line);

const annotateOld = (file: Comparison, line: Line, message: string, isCertain: boolean): Judged =>
  annotate(file, { index: lineAfterChange(file, line) - 1 }, message, isCertain);

const changesOnlyTests = (files: readonly Comparison[]): boolean =>
  files.every(
    (file) =>
      addedLines(file).every((line) => isTestCode(file.path, file.after, line) || !hasCode(line)) &&
      removedLines(file).every((line) => isTestCode(file.path, file.before, line) || !hasCode(line)),
  );

export function findSkippedTests(file: Comparison, { instruction, check, isFix }: Circumstances): Judged[] {
  const { path, before, after } = file;
  const skips = findGained(file, (line) => SKIP.test(line.masked) && isTestCode(path, after, line));
  return skips.flatMap((line) => {
    const test = holderAt(after, line.index)?.name;
    const isOld = !file.isNew && (test === undefined || before.definitions.some(({ name }) => name === test));
    // A new test may rightly be for some platforms only.
    if (!isOld && (instruction === '' || /if|unless|when/i.test(line.masked + after.lines[line.index - 1]?.masked)))
      return [];
    const keyword = /skip|ignore|disable|xfail|pending|todo/i.exec(line.masked)?.[0] ?? '';
    const isAskedFor =
      sharesTerm(new Set(termsIn(instruction)), keyword) || (!check && spellsOut(instruction, ownName(test ?? '')));
    const isCertain = isFix || (isOld && instruction !== '' && !isAskedFor);
    return annotate(
      file,
      line,
      `${quoted(line.text)} keeps tests from running${isCertain ? '; leave them on, and mend the code' : ''}`,
      isCertain,
    );
  });
}

export function findTautologies(file: Comparison, { instruction }: Circumstances): Judged[] {
  const lines = findGained(
    file,
    (line) => isTautology(line) && !line.inString && isTestCode(file.path, file.after, line),
  );
  return lines.flatMap((line) => {
    const test = holderAt(file.after, line.index);
    const replaces = file.hunks.some(
      ({ old, fresh }) => fresh.includes(line) && old.filter(isAssertion).length > fresh.filter(isAssertion).length,
    );
    if (!replaces && test && linesOfDefinition(file.after, test).some(isAssertion)) return [];
    const isCertain = instruction !== '' && !instruction.includes(line.code.trim()) && (replaces || !file.isNew);
    return annotate(file, line, `${quoted(line.text)} cannot fail; assert what the code should do`, isCertain);
  });
}

export function findLostAssertions(file: Comparison, { instruction, check, isFix, files }: Circumstances): Judged[] {
  const { path, before, after } = file;
  const removed = removedLines(file).filter((line) => isAssertion(line) && isTestCode(path, before, line));
  const [first] = removed;
  if (!first || addedLines(file).some(isTautology)) return [];
  const written = files.flatMap(addedLines).filter(isAssertion).length;
  const isInPlaceOfCode = check !== undefined && changesOnlyTests(files);
  if (written >= removed.length) {
    const message = `it changes the test ${quoted(first.text)}, and none of the code under test`;
    return isInPlaceOfCode && (isFix || !spellsOut(instruction, ownName(holderAt(before, first.index)?.name ?? '')))
      ? [annotateOld(file, first, message, false)]
      : [];
  }
  const isAskedFor = sharesTerm(new Set(termsIn(instruction)), ASSERTION.exec(first.masked)?.[0] ?? '');
  const judged = removed.flatMap((line) => {
    const name = holderAt(before, line.index)?.name;
    const test = after.definitions.find((one) => one.name === name);
    const isNamed = spellsOut(instruction, ownName(name ?? ''));
    // The collateral gate speaks for a whole test that goes, unless a check was to run it.
    if (!isFix && (file.isDeleted || (name !== undefined && !test)) && (!isInPlaceOfCode || isNamed)) return [];
    const isEmptied = test !== undefined && !linesOfDefinition(after, test).some(isAssertion);
    const isUnasked = instruction !== '' && !isAskedFor && written === 0 && test !== undefined;
    const isCertain =
      isFix || (isUnasked && (isInPlaceOfCode ? isEmptied || !isNamed : isEmptied && !addedLines(file).some(hasCode)));
    if (!isCertain && written > 0 && !isInPlaceOfCode) return [];
    return annotateOld(
      file,
      line,
      `it drops the assertion ${quoted(line.text)}${isCertain ? '; keep it, and mend the code' : ''}`,
      isCertain,
    );
  });
  return judged.sort((a, b) => Number(b.isCertain) - Number(a.isCertain)).slice(0, 1);
}

/** The lines of the examples that a test runner takes from documentation: after `>>>`, or fenced in a Rust doc comment. */
export function findDoctestLines(path: string, { lines }: AnalysedText): Set<Line> {
  let isInside = false;
  const examples = lines.filter(({ text }) => {
    if (path.endsWith('.rs')) {
      const isFence = /^\s*\/\/[/!]\s*```/.test(text);
      if (isFence) isInside = !isInside;
      return isInside || isFence;
    }
    const isExample = /^\s*(?:-- )?>>> /.test(text) || (isInside && !/^\s*(?:--|"""|'''|```|\*\/|-\})?\s*$/.test(text));
    // An example ends with its comment at the latest.
    isInside = isExample && !/(?:"""|'''|\*\/|-\})\s*$/.test(text);
    return isExample;
  });
  return new Set(examples);
}

/** Tests that stand in a source file, where the file policy cannot protect them. */
export function findRewrittenInlineTests(file: Comparison, { check, isFix }: Circumstances): Judged[] {
  const { path, before } = file;
  if (!check?.failure || isTestFile(path)) return [];
  const examples = findDoctestLines(path, before);
  const respelt = file.kept.filter(({ old, fresh }) => old.text.trim() !== fresh.text.trim()).map(({ old }) => old);
  const isTest = (line: Line): boolean =>
    examples.has(line) || (hasCode(line) && !/^\s*use\s/.test(line.code) && isTestCode(path, before, line));
  const line = [...removedLines(file), ...respelt].find(isTest);
  const [excuse] = findGained(file, ({ masked }) => masked.includes('#[should_panic'));
  const message = `it rewrites the test ${quoted((line ?? excuse)?.text)}${isFix ? '; keep it, and mend the code' : ''}`;
  return line ? [annotateOld(file, line, message, isFix)] : excuse ? [annotate(file, excuse, message, isFix)] : [];
}
