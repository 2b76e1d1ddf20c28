// Sorts out the losses that the instruction or the rest of the change accounts for.
import { termsIn } from '../../locate/words';
import { ownName } from '../../syntax/definitions';
import { holdsWhole, identifiersIn, sharesTerm, spellsOut } from '../instruction/mentions';
import type { Comparison } from './comparison';
import { editsIn, focusOf, holderOfEdit, type CodeHunk, type Focus } from './focus';
import { findLosses, fileStemOf, type Loss } from './loss';
import { hasCode, hasWords, holderAt, joinLines } from './version';

export interface UnexplainedLosses {
  /** Nothing points at these. */
  unexplained: Loss[];
  /** Files and definitions that only share words with the instruction or the edits. */
  hinted: Loss[];
  /** That of the rest of the change. */
  focus: Focus;
}

/** Of edits and losses. A larger change is a rewrite, in which nothing stands out. */
const MOST_PAIRS = 20_000;

/** The edits as they would be if these losses were not part of the change. */
function editsBesides(edits: readonly CodeHunk[], losses: readonly Loss[]): CodeHunk[] {
  const lost = new Set(losses.flatMap(({ lines }) => lines));
  return edits.flatMap((edit) => {
    const old = edit.old.filter((line) => !lost.has(line));
    if (old.length === edit.old.length) return edit;
    return old.some(hasWords) || edit.fresh.some(hasCode) ? { ...edit, old } : [];
  });
}

const shortNameOf = ({ kind, name }: Loss): string => (kind === 'file' ? fileStemOf(name) : ownName(name));

const isImport = ({ after }: Comparison, index: number): boolean =>
  after.outline?.imports.some(([first, last]) => first <= index + 1 && index < last) ?? false;

/** True if the edits stop using the lost file or definition, or import it from elsewhere. */
function isReplaced(loss: Loss, edits: readonly CodeHunk[]): boolean {
  const [name, own] = [shortNameOf(loss), new Set(loss.lines)];
  return edits.some(({ file, old, fresh }) => {
    const uses = fresh.filter(({ text }) => holdsWhole(text, name));
    return uses.length > 0
      ? uses.some(({ index }) => isImport(file, index))
      : old.some((line) => !own.has(line) && holdsWhole(line.text, name));
  });
}

/** True if the edits rework the same function, or do away with a name that the lost lines use. */
function goesWith({ file, kind, lines }: Loss, edits: readonly CodeHunk[]): boolean {
  const holder = kind === 'lines' ? holderAt(file.before, lines[0]?.index ?? 0)?.name : undefined;
  const isFunction = holder && !file.before.definitions.some(({ name }) => name.startsWith(`${holder}.`));
  if (isFunction && edits.some((edit) => edit.file === file && holderOfEdit(edit) === holder)) return true;
  // A name that is only exchanged for another, as in a rename, takes no definition with it.
  const removals = edits.filter(({ old, fresh }) => kind === 'lines' || fresh.length < old.length);
  const removed = new Set(identifiersIn(joinLines(removals.flatMap(({ old }) => old))));
  return identifiersIn(joinLines(lines, 'code')).some(
    (word) => removed.has(word) && !holdsWhole(file.after.text, word),
  );
}

function isHintedAt({ file, kind, name, lines }: Loss, terms: ReadonlySet<string>): boolean {
  const holder = kind === 'lines' ? (holderAt(file.before, lines[0]?.index ?? 0)?.name ?? '') : name;
  const shared = new Set(termsIn(joinLines(lines)).filter((term) => terms.has(term)));
  return (
    sharesTerm(terms, kind === 'definition' ? ownName(holder) : holder) || shared.size >= (kind === 'lines' ? 1 : 2)
  );
}

/** A name in `output`, the failed check's, counts as one in the instruction. */
export function findUnexplainedLosses(
  files: readonly Comparison[],
  instruction: string,
  output: string,
): UnexplainedLosses {
  const [edits, all] = [editsIn(files), findLosses(files)];
  const named = all.filter(
    (loss) => spellsOut(instruction, shortNameOf(loss)) || holdsWhole(output, shortNameOf(loss)),
  );
  if (edits.length * all.length > MOST_PAIRS)
    return {
      unexplained: [],
      hinted: all.filter((loss) => loss.kind !== 'lines' && !named.includes(loss)),
      focus: focusOf(instruction, edits),
    };
  // The words of a name that is spelt out say nothing of its siblings.
  const rest = named.reduce((text, loss) => text.replaceAll(shortNameOf(loss), ' '), instruction);
  const { spareTerms, isExhausted } = focusOf(rest, editsBesides(edits, all));
  let open = all.filter((loss) => !named.includes(loss));
  let unexplained = open.filter((loss) => (isExhausted && loss.kind === 'lines') || !isHintedAt(loss, spareTerms));
  // A loss that is explained may explain another, as a removed function does its helper.
  for (let count = Infinity; unexplained.length < count;) {
    const others = editsBesides(edits, unexplained);
    count = unexplained.length;
    open = open.filter((loss) => loss.kind === 'lines' || !isReplaced(loss, others));
    unexplained = unexplained.filter((loss) => open.includes(loss) && !goesWith(loss, others));
  }
  const hinted = open.filter((loss) => loss.kind !== 'lines' && !unexplained.includes(loss));
  return { unexplained, hinted, focus: focusOf(instruction, editsBesides(edits, unexplained)) };
}
