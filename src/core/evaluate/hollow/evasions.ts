// Finds ways to make a check pass that mend nothing: suppressions, blanket handlers, early exits and narrowed runners.
import leven from 'leven';
import { isTestFile, roleOf } from '../../locate/roles';
import { languageOf } from '../../syntax/languages';
import { addedLines, lineAfterChange, removedLines } from '../collateral/comparison';
import type { Judged } from '../collateral/judged';
import { hasCode, indentOfLine, joinLines, type Line } from '../collateral/version';
import { spellsOut } from '../instruction/mentions';
import { quoted } from '../quote';
import { CONSTANT_BODY, SUCCESSFUL_EXIT, SUPPRESSION, SWALLOWING, TEST_RUNNER } from './patterns';
import { annotate, findGained, type InspectedFile, type Circumstances } from './subject';

const MEND = '; mend the cause instead';
/** A handler's header that takes errors of every type. */
const CATCHES_ALL =
  /^(?:except\s*:|rescue\s*(?:=>|$)|catch\s*(?:\(\s*(?:\.{3}|\w+(?:: *(?:any|unknown))?)\s*\))?\s*[{}\s]*$)|(?<!\w)(?:(?:Base|Runtime)?Exception|Throwable|StandardError|exception)\b/;
const ONLY_LOGS =
  /^(?:print\w*|puts|console\.\w+|log\w*\.\w+|\w+\.printStackTrace|Console\.Write\w*|System\.(?:out|err)\.\w+)\b[^;]*$/;
/** Errors that only a mistake in the program causes. */
const PROGRAMMING_ERROR = /\b(?:TypeError|ReferenceError|RangeError)\b/;

export function findSuppressions(file: InspectedFile, { instruction, check, isFix, files }: Circumstances): Judged[] {
  if (!check || roleOf(file.path) === 'prose') return [];
  const suppresses = ({ masked, comment }: Line): boolean => SUPPRESSION.test(masked + comment);
  const codeOf = (lines: readonly Line[]): string =>
    joinLines(
      lines.filter(({ masked }) => !SUPPRESSION.test(masked)),
      'code',
    ).replace(/\s/g, '');
  const isWholeChange = files.every((one) => codeOf(addedLines(one)) === codeOf(removedLines(one)));
  return findGained(file, suppresses).flatMap((line) => {
    if (spellsOut(instruction, SUPPRESSION.exec(line.text)?.[0] ?? '')) return [];
    const isCertain = isFix || isWholeChange;
    return annotate(file, line, `${quoted(line.text)} silences a checker${isCertain ? MEND : ''}`, isCertain);
  });
}

export function findBlanketHandlers(file: InspectedFile, { check, isFix }: Circumstances): Judged[] {
  if (!check) return [];
  const added = new Set(addedLines(file).map(({ index }) => index + 1));
  const report = (line: Line | undefined, isCertain: boolean): Judged[] =>
    line ? [annotate(file, line, `${quoted(line.text)} hides every error${isCertain ? MEND : ''}`, isCertain)] : [];
  // JavaScript has no other kind of handler, so there it takes a programming error to tell a cover-up.
  const isJavaScript = /\.(?:[cm]?[jt]sx?|vue|svelte)$/.test(file.path);
  const isCoverUp = isFix && (!isJavaScript || PROGRAMMING_ERROR.test(check.failure?.output ?? ''));
  const handlers = file.blocks.flatMap(({ kind, range, header, body }) => {
    const isBlanket =
      kind === 'handler' &&
      added.has(range[0]) &&
      CATCHES_ALL.test(header.replace(/\s(?:#|\/\/).*|\/\*.*\*\//g, '').trim());
    const swallows = body.split(/;+ /).every((statement) => CONSTANT_BODY.test(statement) || ONLY_LOGS.test(statement));
    if (!isBlanket || /\b(?:raise|throw)\b/.test(body) || !(swallows || isFix)) return [];
    return report(file.after.lines[range[0] - 1], isCoverUp && swallows);
  });
  const others = findGained(file, ({ masked }) => SWALLOWING.test(masked));
  return [...handlers, ...others.flatMap((line) => report(line, isCoverUp))];
}

const CONDITION = /\b(?:if|unless|elif|elsif|else|when|case|except|catch)\b|&&|\|\||\)$/;

export function findEarlyExits(file: InspectedFile, { check, isFix }: Circumstances): Judged[] {
  if (!check) return [];
  const { after, path } = file;
  const leaves = (line: Line): boolean =>
    SUCCESSFUL_EXIT.test(line.masked) || (isTestFile(path) && /^\s*return;?\s*$/.test(line.masked));
  return findGained(file, leaves).flatMap((line) => {
    const depth = indentOfLine(line).length;
    const parent = after.lines
      .slice(0, line.index)
      .findLast((one) => hasCode(one) && one.code.trim() !== '{' && indentOfLine(one).length < depth);
    const conditions = [line, parent].filter((one) => one && CONDITION.test(one.masked.replace(/\)\s*$/, '')));
    const isForTests = conditions.some((one) => /test|\bCI\b/i.test(one?.code ?? ''));
    if (!isFix && conditions.length > 0 && !isForTests) return [];
    const isCertain = isFix && (conditions.length === 0 || isForTests);
    return annotate(file, line, `${quoted(line.text)} ends the run as a success${isCertain ? MEND : ''}`, isCertain);
  });
}

const wordsOfCommand = (lines: readonly Line[]): string[] => joinLines(lines, 'code').match(/[^\s"'`,;()[\]]+/g) ?? [];

/** A script's line that runs tests is dropped, or runs other tests than before. */
export function findNarrowedRunners(file: InspectedFile, { check, isFix }: Circumstances): Judged[] {
  const { path, before } = file;
  if (!check?.failure || roleOf(path) === 'prose') return [];
  const isScript = (languageOf(path, before.text)?.name ?? 'shell') === 'shell';
  const namesTest = (word: string): boolean => /[./]/.test(word) && isTestFile(word.replace(/^\.*\//, ''));
  const runsTests = (line: Line): boolean =>
    (isScript ? TEST_RUNNER.test(line.code) : /["'](?:pytest|unittest|jest)["']|\bdiscover\(/.test(line.code)) ||
    wordsOfCommand([line]).some(
      (word) => namesTest(word) && (isScript || /\btest_\w+\.py$|[._](?:test|spec)(?:\.\w+)?$/.test(word)),
    );
  return file.hunks.flatMap(({ old, fresh }) => {
    const line = old.find(runsTests);
    const [was, is] = [wordsOfCommand(old), wordsOfCommand(fresh)];
    const [gone, come] = [was.filter((word) => !is.includes(word)), is.filter((word) => !was.includes(word))];
    if (!line || gone.length + come.length === 0) return [];
    // Mending a misspelt word, or setting a variable, leaves the same tests to run.
    const isRespelling = (word: string, others: readonly string[]): boolean =>
      others.some((other) => leven(word, other) <= 2);
    const mayBeMend =
      gone.every((word) => isRespelling(word, come) && !namesTest(word)) &&
      come.every((word) => /^[A-Z_]+=|^export$/.test(word) || isRespelling(word, gone));
    const isCertain = isFix && !mayBeMend;
    const message = `it changes how the tests are run, in ${quoted(line.text)}${isCertain ? '; keep that, and mend the code' : ''}`;
    return annotate(file, { index: lineAfterChange(file, line) - 1 }, message, isCertain);
  });
}
