// Reads exact byte counts from a stream.
import { Unconvertible } from './source';

/** Reads exact amounts from a file that arrives in pieces of any size. */
export class ByteReader {
  private position = 0;
  private piece: Uint8Array = new Uint8Array();
  private readonly pieces: AsyncIterator<Uint8Array>;

  constructor(
    source: AsyncIterable<Uint8Array>,
    private readonly file: string,
  ) {
    this.pieces = source[Symbol.asyncIterator]();
  }

  async fill(target: Uint8Array): Promise<Uint8Array> {
    for (let filled = 0; filled < target.length;) {
      const bytes = await this.next(target.length - filled);
      target.set(bytes, filled);
      filled += bytes.length;
    }
    return target;
  }

  async skipTo(position: number): Promise<void> {
    while (this.position < position) await this.next(position - this.position);
  }

  /** Reads to the end, which is where a source checks its hash. */
  async drain(): Promise<void> {
    while (!(await this.pieces.next()).done);
  }

  /** Lets go of the source, whether or not it has ended. */
  async close(): Promise<void> {
    await this.pieces.return?.();
  }

  private async next(most: number): Promise<Uint8Array> {
    if (this.piece.length === 0) {
      const result = await this.pieces.next();
      if (result.done) throw new Unconvertible(`${this.file} ends too early`);
      this.piece = result.value;
    }
    const bytes = this.piece.subarray(0, most);
    this.piece = this.piece.subarray(bytes.length);
    this.position += bytes.length;
    return bytes;
  }
}
