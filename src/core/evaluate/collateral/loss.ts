// Finds the files, definitions and lines that a change removes, and that neither it nor the instruction accounts for.
import { termsIn, wordsIn } from '../../locate/words';
import { ownName } from '../../syntax/definitions';
import { baseName } from '../../text/paths';
import { holdsWhole, identifiersIn, sharesTerm, spellsOut } from '../instruction/mentions';
import { addedLines, keyOf, removedLines, type Comparison, type Hunk } from './comparison';
import { editsIn, focusOf, holderOfEdit, type Edit, type Focus } from './focus';
import { hasCode, hasWords, holderAt, joinLines, linesOfDefinition, type Line } from './version';

/** Code that is gone, with nothing in its place. */
export interface Loss {
  file: Comparison;
  kind: 'file' | 'definition' | 'lines';
  /** Empty for lines. */
  name: string;
  lines: Line[];
}

const MOST_PAIRS = 10_000;

/** The share of their words that two texts have in common, from 0 to 1. */
function likeness(a: string, b: string): number {
  const [own, other] = [new Set(wordsIn(a)), new Set(wordsIn(b))];
  return (2 * [...own].filter((word) => other.has(word)).length) / (own.size + other.size || 1);
}

function findLostDefinitions(file: Comparison, arrived: ReadonlySet<string>): Loss[] {
  const { before, after, hunks } = file;
  const [known, kept] = [before, after].map(({ definitions }) => new Set(definitions.map(({ name }) => name)));
  const fresh = after.definitions.filter(({ name }) => !known?.has(name));
  const removed = new Set(removedLines(file));
  const losses: Loss[] = [];
  let reached = 0;
  for (const definition of before.definitions) {
    const { name, range } = definition;
    if (kept?.has(name) || arrived.has(ownName(name)) || range[1] <= reached) continue;
    reached = range[1];
    const lines = linesOfDefinition(before, definition);
    const code = lines.filter(hasWords);
    if (code.filter((line) => removed.has(line)).length * 2 <= code.length) continue;
    // A new definition where it stood may be the same under a new name.
    const written = hunks.filter(({ old }) => old.some((line) => code.includes(line))).flatMap((hunk) => hunk.fresh);
    const successor = fresh.findIndex((other) => {
      const own = linesOfDefinition(after, other);
      return own.some((line) => written.includes(line)) && likeness(joinLines(code), joinLines(own, 'code')) >= 0.5;
    });
    if (successor >= 0) fresh.splice(successor, 1);
    else losses.push({ file, kind: 'definition', name, lines });
  }
  return losses;
}

/** The old lines of a hunk that no new line is a version of. None where a new line may stand for several. */
function findDroppedLines({ old, fresh }: Hunk, taken: ReadonlySet<Line>): Line[] {
  const left = new Set(old.filter((line) => hasWords(line) && !taken.has(line)));
  const written = fresh.filter(hasWords);
  if (left.size <= written.length || left.size * written.length > MOST_PAIRS) return [];
  for (const { code } of written) {
    const scores = [...left].map((line) => ({ line, score: likeness(line.code, code) }));
    const best = scores.reduce((a, b) => (b.score > a.score ? b : a));
    if (best.score < 0.6) return [];
    left.delete(best.line);
  }
  // A line that was joined to another, or commented out, is still there.
  const words = new Set(wordsIn(joinLines(fresh)));
  return [...left].filter(({ code }) => !wordsIn(code).every((word) => words.has(word)));
}

function findLosses(files: readonly Comparison[]): Loss[] {
  const arrived = new Set(
    files.flatMap(({ before, after }) => {
      const known = new Set(before.definitions.map(({ name }) => name));
      return after.definitions.filter(({ name }) => !known.has(name)).map(({ name }) => ownName(name));
    }),
  );
  const losses = files.flatMap((file): Loss[] => {
    if (file.isDeleted) return [{ file, kind: 'file', name: file.path, lines: file.before.lines }];
    const definitions = findLostDefinitions(file, arrived);
    const taken = new Set(definitions.flatMap(({ lines }) => lines));
    const dropped = file.hunks.map((hunk) => findDroppedLines(hunk, taken)).filter(({ length }) => length > 0);
    return [...definitions, ...dropped.map((lines): Loss => ({ file, kind: 'lines', name: '', lines }))];
  });
  const added = new Set(losses.length > 0 ? files.flatMap(addedLines).map(keyOf) : []);
  const isMoved = (code: readonly Line[]): boolean =>
    code.filter((line) => added.has(keyOf(line))).length * 2 > code.length;
  return losses.filter(({ lines }) => !isMoved(lines.filter(hasWords)));
}

/** The edits as they would be if these losses were not part of the change. */
function editsBesides(edits: readonly Edit[], losses: readonly Loss[]): Edit[] {
  const lost = new Set(losses.flatMap(({ lines }) => lines));
  return edits.flatMap((edit) => {
    const old = edit.old.filter((line) => !lost.has(line));
    if (old.length === edit.old.length) return edit;
    return old.some(hasWords) || edit.fresh.some(hasCode) ? { ...edit, old } : [];
  });
}

const shortNameOf = ({ kind, name }: Loss): string =>
  kind === 'file' ? baseName(name).replace(/(?<=.)\.\w+$/, '') : ownName(name);

/** True if the edits explain the loss: they stop using what is lost, or rework the same function or the same names. */
function followsFrom(loss: Loss, edits: readonly Edit[]): boolean {
  const { file, kind, lines } = loss;
  const [old, fresh] = [joinLines(edits.flatMap((edit) => edit.old)), joinLines(edits.flatMap((edit) => edit.fresh))];
  if (kind !== 'lines' && holdsWhole(old, shortNameOf(loss))) return true;
  const holder = kind === 'lines' ? holderAt(file.before, lines[0]?.index ?? 0) : undefined;
  const isFunction = holder && !file.before.definitions.some(({ name }) => name.startsWith(`${holder.name}.`));
  if (isFunction && edits.some((edit) => edit.file === file && holderOfEdit(edit) === holder.name)) return true;
  // A name that the edits do away with takes along whatever else uses it, such as its import or its test.
  const [used, written] = [new Set(identifiersIn(old)), new Set(identifiersIn(fresh))];
  const isRenamed = (word: string): boolean => edits.some((edit) => isRenameOf(word, edit));
  return identifiersIn(joinLines(lines, 'code')).some(
    (word) => used.has(word) && !written.has(word) && !holdsWhole(file.after.text, word) && !isRenamed(word),
  );
}

/** True if the edit gives the definition called `name` another name. */
function isRenameOf(name: string, edit: Edit): boolean {
  const { file, old, fresh } = edit;
  const successor = holderAt(file.after, fresh[0]?.index ?? -1)?.name;
  const isNew = successor !== undefined && !file.before.definitions.some((other) => other.name === successor);
  return isNew && old.length > 0 && ownName(holderOfEdit(edit) ?? '') === name;
}

/**
 * `focus` is that of the rest of the change. A name in `output`, the failed check's, counts as one in the instruction.
 */
export function findUnexplainedLosses(
  files: readonly Comparison[],
  instruction: string,
  output: string,
): { losses: Loss[]; focus: Focus } {
  const [edits, all] = [editsIn(files), findLosses(files)];
  const isNamed = (loss: Loss): boolean =>
    spellsOut(instruction, shortNameOf(loss)) || holdsWhole(output, shortNameOf(loss));
  let losses = all.filter((loss) => !isNamed(loss));
  // The words of a name that is spelt out say nothing of its siblings.
  const rest = all.filter(isNamed).reduce((text, loss) => text.replaceAll(shortNameOf(loss), ' '), instruction);
  const { spareTerms } = focusOf(rest, editsBesides(edits, all));
  losses = losses.filter(({ file, kind, name, lines }) => {
    const holder = kind === 'lines' ? (holderAt(file.before, lines[0]?.index ?? 0)?.name ?? '') : name;
    if (sharesTerm(spareTerms, kind === 'definition' ? ownName(holder) : holder)) return false;
    return new Set(termsIn(joinLines(lines)).filter((term) => spareTerms.has(term))).size < (kind === 'lines' ? 1 : 2);
  });
  // A loss that is explained may explain another, as a removed function does its helper.
  for (let count = Infinity; losses.length < count; ) {
    const others = editsBesides(edits, losses);
    count = losses.length;
    losses = losses.filter((loss) => !followsFrom(loss, others));
  }
  return { losses, focus: focusOf(instruction, editsBesides(edits, losses)) };
}
