// Collects the hunks for one file, and refuses those that overlap.
import { oldSide, refusal, type BadBlock, type Hunk } from '../edit';
import { isCutOff } from '../guards/cut-off';
import { placeholderInHunk } from '../guards/placeholder';
import { isBlank, type Document } from '../text';
import { reindent } from './indent';
import { EXACT, IGNORING_INDENT, Matcher } from './match';
import { excerpt, nearestLines } from './nearest';
import { NOT_FOUND, place, wantedBy, type Placement } from './place';
import { applySplices, splicesFor, type Splice } from './splice';

/** Each of these costs a pass over the file. */
const MOST_REBUILDS = 200;
const MOST_EXCERPTS = 20;

const OVERLAP = 'the block changes lines that an earlier block changes too; merge the two';

const withoutNumbers = (hunk: Hunk): Hunk => ({ ...hunk, claimedStart: undefined, soundHeader: false });

/**
 * One file under edit. Hunks are placed in the text the model saw, so their order does not matter and one index serves
 * them all. Only a hunk that builds on an earlier one is placed in the text as edited so far.
 */
export class Draft {
  private splices: Splice[] = [];
  /** Who changes each line (odd keys) and each gap between lines (even keys). */
  private claims = new Map<number, Splice>();
  private touchedLines = new Set<string>();
  private addedLines = new Set<string>();
  private isRenumbered = false;
  private rebuilds = 0;
  private excerpts = 0;
  private numbersHaveErred = false;
  private reliesOnNumbers = false;

  constructor(
    private readonly path: string,
    private document: Document,
    private matcher = new Matcher(document.lines),
  ) {}

  apply(written: Hunk): BadBlock | undefined {
    const hunk = this.isRenumbered ? withoutNumbers(written) : written;
    // An exact match in an earlier block's lines outranks a tolerant one in the original.
    const continued = this.quotesAddedLines(hunk) ? this.placeInEdited(hunk, true) : undefined;
    const found = continued ?? place(hunk, this.matcher);
    const problem = this.commit(found, hunk);
    const overlaps = problem?.reason === OVERLAP && found.kind === 'placed' && !found.byNumber;
    if (!overlaps && !(found.kind === 'refusal' && this.quotesTouchedLines(hunk))) return problem;
    // Where the hunk had a place of its own, a looser match elsewhere would be some other code.
    const retried = this.placeInEdited(hunk, overlaps);
    return retried ? this.commit(retried, hunk) : problem;
  }

  /** A number that chose between equal matches may have hit one by chance, if the diff's others are wrong. */
  doubt(): BadBlock | undefined {
    if (!this.numbersHaveErred || !this.reliesOnNumbers) return undefined;
    return refusal('a hunk fits several places and the line numbers are wrong; include more of the lines around it');
  }

  result(): Document {
    return this.splices.length > 0 ? applySplices(this.document, this.splices) : this.document;
  }

  private quotesAddedLines(hunk: Hunk): boolean {
    const wanted = wantedBy(hunk).filter((line) => !isBlank(line));
    const others = wanted.filter((line) => !this.addedLines.has(line));
    return (
      others.length < wanted.length &&
      this.matcher.holdsAll(others, EXACT) &&
      !this.matcher.findAt(EXACT, wantedBy(hunk))
    );
  }

  private quotesTouchedLines(hunk: Hunk): boolean {
    const wanted = wantedBy(hunk).filter((line) => !isBlank(line));
    const others = wanted.filter((line) => !this.touchedLines.has(line.trim()));
    return others.length < wanted.length && this.matcher.holdsAll(others, IGNORING_INDENT);
  }

  /** If the hunk has a place in the text as edited so far, that text becomes the one to work on. */
  private placeInEdited(hunk: Hunk, exactly: boolean): Placement | BadBlock | undefined {
    if (++this.rebuilds > MOST_REBUILDS)
      return refusal('too many blocks build on one another; send fewer, larger ones');
    const document = this.result();
    const matcher = new Matcher(document.lines);
    const found = place(withoutNumbers(hunk), matcher);
    if (found.kind !== 'placed' || (exactly && found.step !== EXACT)) return undefined;
    this.document = document;
    this.matcher = matcher;
    this.splices = [];
    this.isRenumbered = true;
    for (const record of [this.claims, this.touchedLines, this.addedLines]) record.clear();
    return found;
  }

  private commit(found: Placement | BadBlock, written: Hunk): BadBlock | undefined {
    if (found.kind === 'refusal') {
      if (found.reason !== NOT_FOUND || ++this.excerpts > MOST_EXCERPTS) return found;
      const nearest = nearestLines(this.matcher, wantedBy(written));
      return nearest === undefined ? found : { ...found, nearest };
    }
    const { start, step, byNumber } = found;
    const { lines } = this.document;
    const end = start + oldSide(found.hunk).length;
    const problem = isCutOff(written, () => lines.slice(end)) ?? placeholderInHunk(found.hunk, this.path);
    if (problem) return problem;
    const hunk = step < IGNORING_INDENT ? found.hunk : reindent(found.hunk, lines.slice(start, end));
    if (!hunk) {
      const reason = "the block's indentation differs from the file's, and it is unclear how to indent the new lines";
      return { ...refusal(reason), nearest: excerpt(lines, start, end - start) };
    }
    this.reliesOnNumbers ||= byNumber;
    this.numbersHaveErred ||= (hunk.claimedStart ?? start) !== start;
    return this.claim(hunk, splicesFor(hunk, this.document, start));
  }

  private claim(hunk: Hunk, splices: Splice[]): BadBlock | undefined {
    const keysOf = ({ start, end }: Splice): number[] =>
      start === end ? [2 * start] : Array.from({ length: 2 * (end - start) - 1 }, (_, at) => 2 * start + 1 + at);
    // Models repeat themselves; the same change twice is one change.
    const fresh = splices.filter(
      (splice) => JSON.stringify(this.claims.get(keysOf(splice)[0] ?? 0)) !== JSON.stringify(splice),
    );
    if (fresh.some((splice) => keysOf(splice).some((key) => this.claims.has(key)))) return refusal(OVERLAP);
    for (const splice of fresh) {
      this.splices.push(splice);
      for (const key of keysOf(splice)) this.claims.set(key, splice);
    }
    for (const { sign, text } of hunk.lines) {
      if (sign !== ' ') this.touchedLines.add(text.trim());
      if (sign === '+') this.addedLines.add(text);
    }
    return undefined;
  }
}
