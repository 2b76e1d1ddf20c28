// Speculative decoding without a draft model: guesses the next tokens from the text that the reply is copying.
const SHORTEST_DRAFT = 3;
/** With the token before it, a batch of 64, from which llama.cpp's attention on a CPU runs at its reading speed. */
const LONGEST_DRAFT = 63;
const LONGEST_MATCH = 32;
const MOST_CANDIDATES = 200;
/** This many drafts in a row that were all wrong mean that the model is not copying. */
const MAX_MISSES = 3;

/** Guesses a reply's next tokens from a text that it is likely to copy. */
export class Drafter {
  private readonly source: readonly number[];
  private readonly written: number[] = [];
  /** For each pair of tokens, the places just after it. */
  private readonly places = new Map<string, number[]>();
  /** Where in the source the reply has got to, or where it last was. */
  private cursor = 0;
  private isCopying: boolean;
  private length = SHORTEST_DRAFT;
  private misses: number;

  /** `expected` is the reply if it changed nothing, or empty where that is not known. */
  constructor(
    private readonly expected: readonly number[],
    prompt: readonly number[],
  ) {
    const source = (this.source = [...expected, ...prompt]);
    this.isCopying = expected.length > 0;
    this.misses = this.isCopying ? 0 : MAX_MISSES;
    for (let at = 2; at < source.length; at++) {
      const key = `${source[at - 2]} ${source[at - 1]}`;
      this.places
        .set(key, this.places.get(key) ?? [])
        .get(key)
        ?.push(at);
    }
  }

  draft(most: number): number[] {
    if (!this.isCopying) this.findPlace();
    const text = this.cursor <= this.expected.length ? this.expected : this.source;
    return this.isCopying ? text.slice(this.cursor, this.cursor + Math.min(this.length, most)) : [];
  }

  /** Takes the tokens that the model gave for a draft: those of it that were right, and one more. */
  learn(tokens: readonly number[], drafted: number): void {
    for (const token of tokens) {
      this.written.push(token);
      this.isCopying &&= this.source[this.cursor] === token;
      if (this.isCopying) this.cursor += 1;
    }
    if (drafted === 0) return;
    this.misses = tokens.length > 1 ? 0 : this.misses + 1;
    this.length = this.isCopying ? Math.min(LONGEST_DRAFT, this.length * 4 + 3) : SHORTEST_DRAFT;
  }

  /** The place that ends most like the reply. Among equals, the first after where the copying stopped. */
  private findPlace(): void {
    const { written, source, cursor } = this;
    const ahead = (place: number): number => (place - cursor + source.length) % source.length;
    const candidates = (this.places.get(written.slice(-2).join(' ')) ?? []).toSorted((a, b) => ahead(a) - ahead(b));
    let longest = this.misses < MAX_MISSES ? 1 : 4;
    for (const place of candidates.slice(0, MOST_CANDIDATES)) {
      let match = 2;
      while (
        match < Math.min(LONGEST_MATCH, place, written.length) &&
        source[place - 1 - match] === written.at(-1 - match)
      )
        match++;
      if (match > longest) [longest, this.cursor, this.isCopying] = [match, place, true];
    }
  }
}
