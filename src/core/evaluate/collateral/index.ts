// The collateral gate's verdict: what a change drops, respells or doubles besides its task.
import { hasGeneratedName, roleOf } from '../../locate/roles';
import { plural } from '../../text/wording';
import type { GateInput, GateResult } from '../gate';
import { holdsWhole, identifiersIn, spellsOut } from '../instruction/mentions';
import { quoted } from '../quote';
import { lineAfterChange, type Comparison } from './comparison';
import { findCopies } from './copies';
import { findLeftovers, findSecondDefinitions } from './doubles';
import { editsIn, focusOf, type Focus } from './focus';
import { splitByCertainty, type Judged } from './judged';
import type { Loss } from './loss';
import { findUnaskedRenames } from './renames';
import { findStrays, type Stray } from './strays';
import { findTwins } from './twins';
import { findUnexplainedLosses } from './unexplained';
import { hasCode } from './version';

/** An instruction with more spare terms than this asks for much that cannot be traced to the code. */
const MOST_SPARE_TERMS = { file: 12, definition: 12, lines: 6, comment: 6, blank: 3, spacing: 2, respelt: 8, tabs: 20 };

const MOST_LOSSES = 20;

/** In work across several files, one may change for another's sake, unless the work is line for line, as a rename is. */
const isConfinedTo = (file: Comparison, { edits, isExhausted }: Focus): boolean =>
  isExhausted ||
  edits.every((edit) => edit.file === file) ||
  (edits.some((edit) => edit.file === file) && edits.every(({ old, fresh }) => old.length === fresh.length));

const isCertainlyUnasked = ({ isNarrow, isSimple, spareTerms }: Focus, kind: Loss['kind'] | Stray['kind']): boolean =>
  isNarrow &&
  spareTerms.size <= MOST_SPARE_TERMS[kind] &&
  (isSimple || !['lines', 'comment', 'blank', 'spacing'].includes(kind));

function describeLoss({ kind, name, lines }: Loss): string {
  if (kind === 'lines') return `removes ${plural(lines.length, 'line')}, from ${quoted(lines[0]?.text)}`;
  return kind === 'file' ? 'deletes the file' : `removes ${name}`;
}

const STRAY_DEEDS = {
  comment: 'drops the comment',
  blank: 'changes the blank lines above',
  respelt: 'changes the quotes or characters of',
  spacing: 'changes the spacing of',
  tabs: 'mixes up tabs and spaces in',
};

function judgeUnasked(file: Comparison, line: number, deed: string, isCertain: boolean): Judged {
  const message = `it ${deed}, which the instruction does not mention${isCertain ? '; keep that as it was' : ''}`;
  return { path: file.path, line, message, isCertain };
}

/** Lines often go as part of a wider or vaguely described change, or since the instruction has their first name. */
function areLinesUnrelated({ file, lines }: Loss, focus: Focus, instruction: string): boolean {
  const { edits, terms, spareTerms, isAnchored, isExhausted } = focus;
  const isVague =
    !(isAnchored || isExhausted) || (edits.length > 1 && spareTerms.size > 1 && spareTerms.size * 3 > terms.size * 2);
  const isReworded = roleOf(file.path) === 'prose' && lines.length === 1;
  const names = identifiersIn(lines[0]?.code ?? '').filter(({ length }) => length > 3);
  const isNamed = names.some((name) => spellsOut(instruction, name));
  return !isVague && !isReworded && !isNamed && edits.every((edit) => edit.file === file);
}

function judgeLosses(files: readonly Comparison[], instruction: string, output: string): Judged[] {
  const { unexplained, hinted, focus } = findUnexplainedLosses(files, instruction, output);
  // Lines that go in many places are a theme of the change.
  const isTheme = !focus.isExhausted && unexplained.filter(({ kind }) => kind === 'lines').length > 2;
  return [...unexplained, ...hinted].slice(0, MOST_LOSSES).flatMap((loss) => {
    const { file, kind, lines } = loss;
    const first = lines.find(hasCode);
    const line = first ? lineAfterChange(file, first) : 1;
    // Removed lines are plain to see where they are the whole change, and are everyday work without an instruction.
    if (kind === 'lines' && (instruction === '' || focus.edits.length === 0)) return [];
    if (instruction === '' || hinted.includes(loss))
      return { path: file.path, line, message: `it ${describeLoss(loss)}`, isCertain: false };
    const isCertain =
      isCertainlyUnasked(focus, kind) &&
      isConfinedTo(file, focus) &&
      !isReported(output, file, first?.index) &&
      (kind !== 'lines' || (!isTheme && areLinesUnrelated(loss, focus, instruction)));
    return judgeUnasked(file, line, describeLoss(loss), isCertain);
  });
}

/** True if the failed check points at this old line, as a linter does. */
const isReported = (output: string, { path }: Comparison, index = -1): boolean =>
  output.includes(path) && holdsWhole(output, String(index + 1));

/** One annotation for each kind of stray in a file. */
function judgeStrays(file: Comparison, focus: Focus, output: string): Judged[] {
  const strays = findStrays(file, focus).filter(({ old }) => !isReported(output, file, old[0]?.index));
  return [...new Set(strays.map(({ kind }) => kind))].flatMap((kind) => {
    const alike = strays.filter((other) => other.kind === kind);
    const [old = [], isCertain] = [alike[0]?.old, isCertainlyUnasked(focus, kind) && isConfinedTo(file, focus)];
    if (!old[0] || (kind === 'blank' && !isCertain)) return [];
    const more = alike.length > 1 ? ` and ${alike.length - 1} more` : '';
    const deed = `${STRAY_DEEDS[kind]} ${quoted(kind === 'comment' ? old[0].comment : old[0].text)}${more}`;
    return judgeUnasked(file, lineAfterChange(file, old[0]), deed, isCertain);
  });
}

/** Without an instruction nothing can be called unasked, so removals are doubts and strays are passed over. */
export function judgeCollateral(
  changed: readonly Comparison[],
  { instruction, shown, check }: Pick<GateInput, 'instruction' | 'shown' | 'check'>,
): GateResult {
  const files = changed.filter(({ path }) => !hasGeneratedName(path));
  const output = check?.failure?.output ?? '';
  const focus = focusOf(instruction, editsIn(files));
  const judged = [
    ...findTwins(files, shown, instruction),
    ...(shown.length > 0 ? findCopies(files, instruction) : []).map((copy) => ({ ...copy, isCertain: true })),
    ...files.flatMap((file) => {
      const doubles = findSecondDefinitions(file).map((double) => ({ ...double, isCertain: true }));
      if (doubles.length > 0) return doubles;
      return findLeftovers(file).map((one) => ({ ...one, isCertain: one.isCertain && shown.length > 0 }));
    }),
    ...judgeLosses(files, instruction, output),
    ...(instruction === ''
      ? []
      : files.flatMap((file) => [...judgeStrays(file, focus, output), ...findUnaskedRenames(file, instruction)])),
  ];
  return splitByCertainty(judged);
}
