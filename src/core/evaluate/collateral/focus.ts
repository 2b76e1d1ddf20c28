// Relates an instruction to the real change, by the words that it shares with the changed code.
import { termsIn, wordsIn } from '../../locate/words';
import { sharesTerm } from '../instruction/mentions';
import { isRealChange, type Comparison, type ComparedHunk } from './comparison';
import { holderAt, joinLines } from './version';

export interface CodeHunk extends ComparedHunk {
  file: Comparison;
}

export interface Focus {
  edits: readonly CodeHunk[];
  terms: ReadonlySet<string>;
  /** The instruction's terms that no edit has. Whatever else it asks for, it asks in these. */
  spareTerms: ReadonlySet<string>;
  /** The edits are few, or nearly all share a term with the instruction, so anything besides them stands out. */
  isNarrow: boolean;
  /** Some edit shares a term with the instruction. Without that, the rest of the change may be what was meant. */
  isAnchored: boolean;
  /** The edits are few, or exchange line for line as a rename does. Wider work sheds lines and comments as it goes. */
  isSimple: boolean;
  /** The instruction is one clause, and has too few other words to ask for anything besides the edits. */
  isExhausted: boolean;
}

const FEW_EDITS = 2;
/** A second request takes four: a verb, its object, a conjunction and the first request's verb. */
const MOST_SPARE_WORDS = 3;
const CLAUSE_BREAK = /[,;.&+]\s+\S|[\n，、；。]./;

export const editsIn = (files: readonly Comparison[]): CodeHunk[] =>
  files.flatMap((file) => file.hunks.filter(isRealChange).map((hunk) => ({ ...hunk, file })));

export const holderOfEdit = ({ file, old, oldAt }: CodeHunk): string | undefined =>
  holderAt(file.before, old.length > 0 ? oldAt : oldAt - 1)?.name;

export function focusOf(instruction: string, edits: readonly CodeHunk[]): Focus {
  const terms = new Set(termsIn(instruction));
  const texts = edits.map((edit) => `${holderOfEdit(edit) ?? ''} ${joinLines([...edit.old, ...edit.fresh])}`);
  const answered = new Set([...texts, ...edits.map(({ file }) => file.path)].flatMap(termsIn));
  const words = new Set(texts.flatMap(wordsIn));
  const spareWords = wordsIn(instruction).filter((word) => !words.has(word));
  const anchored = texts.filter((text) => sharesTerm(terms, text)).length;
  return {
    edits,
    terms,
    spareTerms: new Set([...terms].filter((term) => !answered.has(term))),
    isNarrow: edits.length > 0 && (edits.length <= FEW_EDITS || anchored * 4 >= edits.length * 3),
    isAnchored: anchored > 0,
    isSimple: edits.length <= FEW_EDITS || edits.every(({ old, fresh }) => old.length === fresh.length),
    isExhausted: edits.length > 0 && spareWords.length <= MOST_SPARE_WORDS && !CLAUSE_BREAK.test(instruction.trim()),
  };
}
