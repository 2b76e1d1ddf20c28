// The syntax gate: a change must not leak a reply's markup, unbalance brackets, or bring a parse error.
// A grammar lags its language, so its error is a finding only with a second piece of evidence, and otherwise a doubt.
import type { GateResult } from '../../core/evaluate/gate';
import { chooseMasker, findImbalance } from '../../core/evaluate/syntax/brackets';
import {
  annotateFault,
  compareTexts,
  locateSyntaxFault,
  selectNewFaults,
  type LineFault,
  type TextChange,
} from '../../core/evaluate/syntax/change';
import { findComponentFault } from '../../core/evaluate/syntax/component';
import {
  isAtConditionalDirective,
  isTemplatedData,
  linesNear,
  mayBeBroken,
} from '../../core/evaluate/syntax/exemptions';
import { findMarkupSuspects, isFenceAtEnd, isLiteralInTree } from '../../core/evaluate/syntax/markup';
import { isolateLines, proposeRepairs } from '../../core/evaluate/syntax/repairs';
import { isComponent, keepBlocks } from '../../core/syntax/components';
import { dataFormatOf } from '../../core/syntax/data';
import { isCodeFile } from '../../core/syntax/file-types';
import type { Language } from '../../core/syntax/language';
import { languageOf } from '../../core/syntax/languages';
import { hasKnownLexicalStyle } from '../../core/syntax/lexical';
import type { SyntaxFault } from '../../core/syntax/outline';
import { overlaps } from '../../core/text/lines';
import type { Syntax } from '../../effects/syntax';
import type { Gate } from './gate';

/** The trial repairs of one file may parse this many characters in all, which takes about a second. */
const TRIAL_CHARS = 2_000_000;

const describeFailure = ({ before }: TextChange): string =>
  before === '' ? 'it does not parse' : 'it no longer parses';

const reportFinding = (change: TextChange, fault: LineFault, tentative = true): GateResult => ({
  findings: [{ ...annotateFault(change, describeFailure(change), fault), tentative }],
});

async function findLeakedMarkup(
  syntax: Syntax,
  change: TextChange,
  instruction: string,
): Promise<LineFault | undefined> {
  const { path, after, lines } = change;
  const suspects = findMarkupSuspects(change, instruction);
  if (suspects.length === 0 || !isCodeFile(path, after)) return suspects[0];
  const closingFence = suspects.find((suspect) => isFenceAtEnd(change, suspect));
  const leaks = await syntax.readTree(path, after, (root) => suspects.filter((one) => !isLiteralInTree(root, one)));
  if (leaks) return leaks[0] ?? closingFence;
  const masked = chooseMasker(change)(after).split('\n');
  return suspects.find(({ line, column }) => masked[line - 1]?.[column] === lines[line - 1]?.[column]) ?? closingFence;
}

/** For code that no parser read. Where its strings and comments had to be guessed, an imbalance is only a doubt. */
function judgeBrackets(change: TextChange): GateResult {
  const imbalance = findImbalance(change);
  if (!imbalance) return {};
  if (imbalance.wasBalanced && hasKnownLexicalStyle(change.path, change.after)) return reportFinding(change, imbalance);
  return { doubts: [annotateFault(change, 'its brackets may not match', imbalance)] };
}

async function findSlip(
  syntax: Syntax,
  change: TextChange,
  language: Language,
  error: SyntaxFault,
  all: SyntaxFault[],
): Promise<LineFault | undefined> {
  let parsedChars = 0;
  for (const trial of proposeRepairs(change, language.name, error.range)) {
    if ((parsedChars += trial.text.length + 5000) > TRIAL_CHARS) break;
    const left = await syntax.faults(change.path, trial.text);
    if (left && left.length < all.length && !left.some(({ range }) => overlaps(range, error.range))) return trial;
  }
  return undefined;
}

/** True if the grammar reads every hunk by itself, so that it cannot be lacking their syntax. */
async function knowsAllHunks(syntax: Syntax, { hunks, lines }: TextChange, language: Language): Promise<boolean> {
  for (const { fresh } of hunks) {
    const sources = isolateLines(lines.slice(fresh.start, fresh.end), language.name);
    const faults = await Promise.all(sources.map((text) => syntax.faults(`hunk.${language.extensions[0]}`, text)));
    if (!faults.some((found) => found?.length === 0)) return false;
  }
  return true;
}

async function judgeSource(
  syntax: Syntax,
  change: TextChange,
  language: Language,
  faults: SyntaxFault[],
): Promise<GateResult> {
  const { path, before, after } = change;
  const old = (await syntax.faults(path, before)) ?? [];
  const fresh = selectNewFaults(change, old, faults);
  // A file that already breaks the rules is in another dialect, such as Python 2.
  const certain = !old.some(({ isCertain }) => isCertain) && fresh.find(({ isCertain }) => isCertain);
  const code = language.isEmbedded
    ? compareTexts(path, keepBlocks(before, 'script'), keepBlocks(after, 'script'))
    : change;
  const imbalance = findImbalance(code);
  if (imbalance && (fresh.length > 0 || imbalance.wasBalanced)) return reportFinding(change, imbalance);
  if (certain) return reportFinding(change, locateSyntaxFault(change, certain));
  const [error] = fresh;
  if (!error) return {};
  const isPreprocessed = isAtConditionalDirective(change, error.range);
  const slip = !isPreprocessed && (await findSlip(syntax, change, language, error, faults));
  if (slip) return reportFinding(change, slip);
  // A grammar that failed on this file before is no witness by itself.
  if (old.length > 0) return {};
  if (language.lacks?.test(linesNear(change, error.range)) === false)
    return reportFinding(change, locateSyntaxFault(change, error));
  if (!isPreprocessed && (await knowsAllHunks(syntax, change, language)))
    return reportFinding(change, locateSyntaxFault(change, error));
  return {
    doubts: [
      annotateFault(
        change,
        'the parser cannot read this, which is a mistake or syntax that it lacks',
        locateSyntaxFault(change, error),
      ),
    ],
  };
}

async function judgeData(syntax: Syntax, change: TextChange, faults: SyntaxFault[]): Promise<GateResult> {
  const { path, before, after } = change;
  const old = before.trim() === '' ? [] : ((await syntax.faults(path, before)) ?? []);
  // JSON is never turned into a template by accident, whereas Helm's YAML often gains its first directive.
  const isYaml = dataFormatOf(path) === 'yaml';
  if ((old.length > 0 && isTemplatedData(path, before)) || (isYaml && isTemplatedData(path, after)))
    return judgeBrackets(change);
  const [fault] = selectNewFaults(change, old, faults);
  if (!fault || (before.trim() === '' && !isYaml && !/^\s*[{[]|=/.test(after))) return {};
  return reportFinding(change, locateSyntaxFault(change, fault), old.length > 0);
}

async function judgeFile(syntax: Syntax, change: TextChange, instruction: string): Promise<GateResult> {
  const { path, before, after } = change;
  if (before === '' && mayBeBroken(path)) return {};
  // Qt keeps its translations as XML in .ts files.
  if (before.startsWith('<?xml') && languageOf(path)?.name === 'typescript') return {};
  const leak = await findLeakedMarkup(syntax, change, instruction);
  if (leak) return { findings: [annotateFault(change, 'it holds markup that is no part of the file', leak)] };

  const inComponent = isComponent(path) && findComponentFault(change);
  if (inComponent) return reportFinding(change, inComponent);

  const language = languageOf(path, after);
  const faults = await syntax.faults(path, after, before || undefined);
  if (faults?.length === 0) return {};
  if (faults) return language ? judgeSource(syntax, change, language, faults) : judgeData(syntax, change, faults);
  if (!language && !dataFormatOf(path))
    return isCodeFile(path, after) && !isComponent(path) ? judgeBrackets(change) : {};
  const { findings, doubts = [] } = judgeBrackets(change);
  const line = (change.hunks[0]?.fresh.start ?? 0) + 1;
  const message = 'it is too large or too complex to parse, so only its brackets were checked';
  return { findings, doubts: [...doubts, { path, line, message }] };
}

export const syntaxGate: Gate = async ({ syntax }, { diffs, instruction }) => {
  const results: GateResult[] = [];
  for (const { path, before = '', after } of diffs) {
    if (after !== undefined) results.push(await judgeFile(syntax, compareTexts(path, before, after), instruction));
  }
  return {
    findings: results.flatMap(({ findings = [] }) => findings),
    doubts: results.flatMap(({ doubts = [] }) => doubts),
  };
};
