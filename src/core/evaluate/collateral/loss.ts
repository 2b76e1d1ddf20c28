import type { Difference, Span } from '../../text/differences';
import type { Problem } from '../../reply/result';
import { wordsIn } from '../../locate/words';
import { ownName } from '../../syntax/definitions';
import { linesNamed, quoted } from '../quote';
import { codeIn, isTelling, positionsIn, textIn, type Comparison } from './comparison';
import { definitionsOf, holderOf, identifiersIn, type Concern, type Substance } from './concern';
import { likeness } from './likeness';

/** Text that is gone, with nothing in its place. */
interface Loss {
  file: Comparison;
  span: Span;
  /** For a definition. */
  name?: string;
}

const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;
const textOf = ({ file, span }: Loss): string => textIn(file.before, span);
const IMPORT = /^\s*(?:import|from|require|use|#include)\b/;
const DECLARATION = /^\s*(?:(?:const|let|var)\s+)?(\w+)\s*:?=/;
const MOST_PAIRS = 40_000;

/** The old lines of a hunk that no new line is a version of. None where it has new lines that may stand for them. */
function droppedIn({ before, after }: Comparison, { old, fresh }: Difference): number[] {
  const left = new Set(codeIn(before, old).filter((at) => isTelling(before.lines[at] ?? '')));
  const written = codeIn(after, fresh).filter((at) => isTelling(after.lines[at] ?? ''));
  if (left.size <= written.length || left.size * written.length > MOST_PAIRS) return [];
  const freshText = after.essences.slice(fresh.start, fresh.end).join('');
  for (const line of written) {
    const scores = [...left].map((at) => ({ at, score: likeness(before.lines[at] ?? '', after.lines[line] ?? '') }));
    const best = scores.reduce((a, b) => (b.score > a.score ? b : a));
    if (best.score < 0.5) return [];
    left.delete(best.at);
  }
  // A line that was joined to another, or commented out, is still there.
  return [...left].filter((at) => !freshText.includes((before.essences[at] ?? '').replace(/[,;]$/, '')));
}

function lostDefinitions({ substance, files }: Concern, file: Comparison): Loss[] {
  const kept = new Set(definitionsOf(file.after).map(({ name }) => name));
  const known = new Set(definitionsOf(file.before).map(({ name }) => name));
  const fresh = definitionsOf(file.after).filter(({ name }) => !known.has(name));
  const arrived = new Set(
    [...fresh, ...files.filter((other) => other !== file).flatMap(({ after }) => definitionsOf(after))].map(
      ({ name }) => ownName(name),
    ),
  );
  const losses: Loss[] = [];
  let reached = 0;
  for (const { name, range } of definitionsOf(file.before)) {
    if (kept.has(name) || arrived.has(ownName(name)) || range[1] <= reached) continue;
    const span = { start: range[0] - 1, end: range[1] };
    const hunks = substance.filter((entry) => entry.file === file && overlap(entry.hunk.old, span));
    const gone = hunks
      .flatMap(({ hunk }) => codeIn(file.before, hunk.old))
      .filter((at) => at >= span.start && at < span.end);
    // Each new definition where it stood may be one of the old under a new name.
    const successor = fresh.findIndex(({ range: [first, last] }) =>
      hunks.some(({ hunk }) => overlap(hunk.fresh, { start: first - 1, end: last })),
    );
    reached = range[1];
    if (successor >= 0 && !isUnrelated(file, span, fresh[successor]?.range)) fresh.splice(successor, 1);
    else if (gone.length * 2 > codeIn(file.before, span).length) losses.push({ file, span, name });
  }
  return losses;
}

/** Whether a new definition has too little of the old one to be its new version. */
const isUnrelated = ({ before, after }: Comparison, span: Span, [first, last] = [1, 0]): boolean =>
  likeness(textIn(before, span).slice(0, 2000), textIn(after, { start: first - 1, end: last }).slice(0, 2000)) < 0.6;

function lostLines({ substance }: Concern, file: Comparison, definitions: readonly Loss[]): Loss[] {
  return substance
    .filter((entry) => entry.file === file)
    .flatMap(({ hunk }) => {
      const dropped = droppedIn(file, hunk).filter(
        (at) => !definitions.some(({ span }) => at >= span.start && at < span.end),
      );
      const [start, last] = [dropped[0], dropped.at(-1)];
      return start === undefined || last === undefined ? [] : { file, span: { start, end: last + 1 } };
    });
}

const countOf = (word: string, text: string): number => identifiersIn(text).filter((other) => other === word).length;

/** The rest of the change, as if the loss were not part of it. */
function besides({ substance }: Concern, losses: readonly Loss[]): Substance[] {
  return substance.flatMap((entry) => {
    const { file, hunk } = entry;
    const own = losses.filter((loss) => loss.file === file && overlap(loss.span, hunk.old));
    if (own.length === 0) return entry;
    const kept = positionsIn(hunk.old).filter((at) => !own.some(({ span }) => at >= span.start && at < span.end));
    const hasCode = codeIn(file.after, hunk.fresh).some((at) => isTelling(file.after.lines[at] ?? ''));
    return hasCode
      ? { ...entry, text: kept.map((at) => file.before.lines[at]).join('') + textIn(file.after, hunk.fresh) }
      : [];
  });
}

/** Whether the rest of the change explains the loss: it stops using what is lost, or works on the same thing. */
function follows(concern: Concern, loss: Loss, rest: readonly Substance[]): boolean {
  const { file, span, name } = loss;
  const { before, after } = file;
  if (concern.moves(before.essences.slice(span.start, span.end))) return true;
  const words = new Set(identifiersIn(rest.map(({ text }) => text).join('\n')));
  if (name !== undefined) return words.has(ownName(name)) && countOf(ownName(name), after.text) === 0;
  const holder = holderOf(before, span);
  const isBeside = (entry: Substance): boolean =>
    entry.file === file && holderOf(before, entry.hunk.old)?.name === holder?.name;
  if (holder && /\(/.test(before.lines.slice(holder.range[0] - 1, span.start).join('')) && rest.some(isBeside))
    return true;
  const own = identifiersIn(textOf(loss));
  const isImport =
    before.outline?.imports.some(([first, last]) => first <= span.end && span.start < last) ??
    IMPORT.test(textOf(loss));
  const declared = isImport ? own.at(-1) : DECLARATION.exec(textOf(loss))?.[1];
  if (declared !== undefined && words.has(declared)) return true;
  return own.some((word) => words.has(word) && (countOf(word, after.text) === 0 || isRare(word, own, before.text)));
}

/** A word that ties two places together: a compound name, or one that few other lines have. */
const isRare = (word: string, own: readonly string[], text: string): boolean =>
  wordsIn(word).length > 1 || countOf(word, text) - own.filter((other) => other === word).length <= 1;

/** The change, or the file that it leaves, still calls the lost definition, and brings it from nowhere else. */
function isStillCalled({ files, substance }: Concern, { name }: Loss): boolean {
  if (name === undefined || !/^\w{4,}$/.test(ownName(name))) return false;
  const call = new RegExp(`${name.includes('.') ? '\\.' : '(?<![\\w.])'}${ownName(name)}\\(`);
  const isBroughtIn = substance.some(({ file, hunk }) =>
    textIn(file.after, hunk.fresh)
      .split('\n')
      .some((line) => !call.test(line) && identifiersIn(line).includes(ownName(name))),
  );
  return (
    !isBroughtIn && files.some(({ after }) => after.lines.some((line, at) => !after.isComment[at] && call.test(line)))
  );
}

function unexplained(concern: Concern, losses: readonly Loss[]): Loss[] {
  const { intent } = concern;
  const rest = besides(concern, losses);
  const answered = new Set(rest.flatMap(({ text }) => intent.sharedWith(text)));
  const asksForLess = intent.removes || intent.reshapes;
  const added = new Set([...concern.addedWords].map((word) => word.toLowerCase()));
  const isNamed = (loss: Loss): boolean =>
    loss.name !== undefined &&
    intent.spells(ownName(loss.name)) &&
    (asksForLess || !intent.isEnglish || added.has(ownName(loss.name).toLowerCase()));
  const isMeant = (loss: Loss): boolean => {
    const holder = holderOf(loss.file.before, loss.span)?.name ?? '';
    const about = loss.name === undefined ? `${holder} ${textOf(loss)}` : asksForLess ? textOf(loss) : loss.name;
    const terms = intent.sharedWith(loss.file.exists.after ? about : `${loss.file.path} ${about}`);
    return terms.some((term) => !answered.has(term)) || (asksForLess && terms.length > 0);
  };
  if (asksForLess && intent.isSweeping) return [];
  // Where the instruction names what is to go, a mere word in common is no licence for more.
  const named = losses.filter(isNamed);
  const meant = named.length > 0 ? named : losses.filter(isMeant);
  const withMeant = besides(
    concern,
    losses.filter((loss) => !meant.includes(loss)),
  );
  const anchored = withMeant.filter(({ terms }) => terms.length > 0).length;
  if (asksForLess && anchored === 0) return [];
  // An instruction that says little of what the change does cannot say what it should not have done.
  const isSpecific = anchored > 0 && anchored * 3 >= withMeant.length * 2;
  const namesKept = (loss: Loss): boolean =>
    definitionsOf(loss.file.after).some(({ name }) => name.length > 2 && intent.spells(ownName(name)));
  const isSmall = withMeant.length > 0 && withMeant.length <= 2;
  // In a change of many places, lines that go are mostly part of the work; a whole definition is still missed.
  const isNarrow = withMeant.length <= 3 && new Set(withMeant.map(({ file }) => file)).size === 1;
  return losses.filter(
    (loss) =>
      !meant.includes(loss) &&
      (loss.name === undefined
        ? isSpecific && isNarrow
        : isSpecific || isSmall || (withMeant.length === 0 && namesKept(loss))) &&
      !follows(concern, loss, withMeant),
  );
}

function problemOf(loss: Loss): Problem {
  const { file, span, name } = loss;
  const what = !file.exists.after
    ? 'deletes the file'
    : name === undefined
      ? `drops ${linesNamed(span)}, from ${quoted(file.before.lines[span.start] ?? '')}`
      : `drops ${name} (${linesNamed(span)})`;
  return { path: file.path, reason: `it ${what}, which the instruction does not concern; keep that` };
}

/** Definitions, lines and files that went away unasked. */
export function lossesIn(concern: Concern): Problem[] {
  const losses = concern.files.flatMap((file): Loss[] => {
    const all = { start: 0, end: file.before.lines.length };
    if (!file.exists.after) return [{ file, span: all }];
    const definitions = lostDefinitions(concern, file);
    return [...definitions, ...lostLines(concern, file, definitions)];
  });
  const { intent } = concern;
  const needed = losses.filter(
    (loss) => !(intent.removes && intent.spells(ownName(loss.name ?? ''))) && isStillCalled(concern, loss),
  );
  return losses.length === 0 ? [] : [...new Set([...needed, ...unexplained(concern, losses)])].map(problemOf);
}
