import type { Difference, Span } from '../../text/differences';
import type { Intent } from '../../intent';
import { allDefinitions, type NamedRange } from '../../syntax/definitions';
import { isTelling, substanceOf, textIn, type Comparison, type Side } from './comparison';

const IDENTIFIER = /[\p{L}_$][\p{L}\p{N}_$]{2,}/gu;

export const identifiersIn = (text: string): string[] => text.match(IDENTIFIER) ?? [];

/** A hunk that changes what the text says. */
export interface Substance {
  file: Comparison;
  hunk: Difference;
  /** Its old and its new lines. */
  text: string;
  /** The instruction's terms in it, or in the name of what holds it. */
  terms: string[];
}

const definitions = new WeakMap<Side, NamedRange[]>();

export function definitionsOf(side: Side): NamedRange[] {
  if (!definitions.has(side)) definitions.set(side, side.outline ? allDefinitions(side.outline) : []);
  return definitions.get(side) ?? [];
}

/** The innermost definition that holds the span and more. */
export const holderOf = (side: Side, { start, end }: Span): NamedRange | undefined =>
  definitionsOf(side).findLast(({ range: [first, last] }) => first <= start && Math.max(end, start) <= last);

/** What a whole change does, beside what its instruction asks for. */
export class Concern {
  readonly substance: Substance[];
  /** The essence of each new line, in any file. */
  readonly addedLines: ReadonlySet<string>;
  readonly addedWords: ReadonlySet<string>;
  /** The instruction's terms that some hunk answers for. */
  private readonly answered: ReadonlySet<string>;

  constructor(
    readonly intent: Intent,
    readonly files: readonly Comparison[],
  ) {
    this.substance = files.flatMap((file) =>
      substanceOf(file).map((hunk) => {
        const text = textIn(file.before, hunk.old) + textIn(file.after, hunk.fresh);
        return { file, hunk, text, terms: intent.sharedWith(`${holderOf(file.before, hunk.old)?.name ?? ''} ${text}`) };
      }),
    );
    const added = this.substance.map(({ file: { after }, hunk: { fresh } }) => ({ after, fresh }));
    this.addedLines = new Set(added.flatMap(({ after, fresh }) => after.essences.slice(fresh.start, fresh.end)));
    this.addedWords = new Set(added.flatMap(({ after, fresh }) => identifiersIn(textIn(after, fresh))));
    this.answered = new Set(this.substance.flatMap(({ terms }) => terms));
  }

  /** Whether the instruction speaks of this text in words that no other part of the change answers for. */
  singlesOut(text: string): boolean {
    return this.intent.sharedWith(text).some((term) => !this.answered.has(term));
  }

  /** Whether most of these lines come again among the new ones. */
  moves(essences: readonly string[]): boolean {
    const telling = essences.filter(isTelling);
    return telling.filter((essence) => this.addedLines.has(essence)).length * 2 > telling.length;
  }
}
