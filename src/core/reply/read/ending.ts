// Detects that a streaming reply has begun to loop, or has only remarks left to give.
import type { Prompt } from '../../model/exchange';
import { fenceOn } from './fence';
import { afterReasoning, opensReasoning } from './reasoning';

/** A stretch must come this often in a row, and fill this many characters, to be a loop. */
const LOOP = { repeats: 4, chars: 1200, longestStretch: 1000 };
/** Once every text has been written back, this much prose without a sign of another block is taken for an explanation. */
const LONGEST_PAUSE = 160;
const SIGN_OF_MORE = /:\**$|^\W*(?:File: )?\S+[./]\S+$|^\W*(?:wait|actually|instead|also|next|now|then)\b/i;
const CHECK_EVERY = 200;

/** Watches a reply as it arrives, for the point after which waiting is of no use. */
export class Ending {
  /** Its end repeats itself. */
  isLooping = false;
  private tail = '';
  private line = '';
  private unchecked = 0;
  private openFence: string | undefined;
  private isReasoning = false;
  /** The prose since the last block; undefined before the first, and where another may follow. */
  private pause: number | undefined;

  /** The texts that have not been written back yet. Edits have no such count, so only a loop ends those. */
  private blocksLeft: number;

  constructor(private readonly prompt: Pick<Prompt, 'user' | 'expected'>) {
    this.blocksLeft = prompt.expected?.match(/^File: /gm)?.length ?? Infinity;
  }

  /** Every text has been written back, and only prose has followed. */
  get isPausing(): boolean {
    return !this.openFence && this.pause !== undefined && !SIGN_OF_MORE.test(this.line);
  }

  /** The reply can only go on with remarks. */
  get isOver(): boolean {
    return this.isPausing && (this.pause ?? 0) + this.line.length > LONGEST_PAUSE;
  }

  add(text: string): void {
    const lines = (this.line + text).split('\n');
    this.line = (lines.pop() ?? '').slice(0, LOOP.chars);
    for (const line of lines) this.read(line);
    this.tail = (this.tail + text).slice(-LOOP.longestStretch * LOOP.repeats);
    if ((this.unchecked += text.length) < CHECK_EVERY) return;
    this.unchecked = 0;
    this.isLooping = this.repeats();
  }

  private read(line: string): void {
    const marks = fenceOn(line)?.marks;
    if (this.openFence) {
      if (marks?.startsWith(this.openFence) && line.trim() === marks)
        [this.openFence, this.pause] = [undefined, (this.blocksLeft -= 1) > 0 ? undefined : 0];
      // A fence inside a block means that the file has fences of its own, and then its end is not certain.
      else if (marks) this.isReasoning = true;
    } else if (marks) [this.openFence, this.pause] = [marks, undefined];
    else if (opensReasoning(line) || /^[<[]/.test(line)) this.isReasoning = afterReasoning(line) === undefined;
    else if (SIGN_OF_MORE.test(line) || this.isReasoning) this.pause = undefined;
    else if (this.pause !== undefined) this.pause += line.length;
  }

  /** Text that the prompt repeats as well is being copied, and is no loop. */
  private repeats(): boolean {
    const { tail } = this;
    const mark = tail.slice(-40);
    const period = tail.length - mark.length - tail.lastIndexOf(mark, tail.length - mark.length - 1);
    const length = Math.max(LOOP.chars, period * LOOP.repeats);
    if (length > tail.length) return false;
    const run = tail.slice(-length);
    return (
      run.slice(period) === run.slice(0, -period) && !this.prompt.user.includes(run.slice(0, Math.max(80, period * 2)))
    );
  }
}
