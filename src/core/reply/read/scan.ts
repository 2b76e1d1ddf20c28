// Splits a reply into blocks and the prose between them.
import { cutOff, refusal, type Block } from '../edit';
import { parseDiff } from '../formats/diff';
import { parseDirective, parseEnvelope } from '../formats/envelope';
import { parseJsonLines } from '../formats/json-lines';
import { parseSearchReplace } from '../formats/search-replace';
import { parseFencedFile, parseTaggedFile } from '../formats/whole';
import { parseOperation } from '../operations';
import type { Shown } from '../shown';
import { isBlank } from '../text';
import { splitReply, type Cursor, type Fence, type Parser } from './cursor';
import { closes, endOfWrapper, fenceOn, outdentBlock } from './fence';
import { holdsEdits, isDebris, isWrapping, looksLikeCode } from './markers';
import { namesInSentence, pathInComment, pathInInfo, pathOnLine } from './names';
import { afterReasoning, endOfReasoning, opensReasoning } from './reasoning';

const FORMATS: Parser[] = [
  parseSearchReplace,
  parseEnvelope,
  parseDirective,
  parseOperation,
  parseDiff,
  parseJsonLines,
  parseTaggedFile,
];

/** A line that stands outside every block. */
export interface Remark {
  text: string;
  blocksBefore: number;
}

export interface Scanned {
  blocks: Block[];
  remarks: Remark[];
}

/** Walks a reply once, handing each block to the parser that knows it, so that content is never read as structure. */
class Scanner {
  private blocks: Block[] = [];
  private remarks: Remark[] = [];
  private hasReasoned = false;
  /** The cursor's name has had its block, and holds only for further edits to the same file. */
  private nameIsSpent = false;

  constructor(private readonly cursor: Cursor) {}

  scan(): Scanned {
    const { cursor } = this;
    while (cursor.at < cursor.lines.length) this.step(cursor.lines[cursor.at] ?? '');
    if (cursor.fence && this.blocks.at(-1)?.kind !== 'refusal') {
      this.blocks.push(cutOff('its last code fence is never closed', cursor.name?.path));
    }
    this.checkLastName();
    this.checkLastSentence();
    return { blocks: this.blocks, remarks: this.remarks };
  }

  private step(line: string): void {
    const { cursor } = this;
    const fence = fenceOn(line);
    if (isBlank(line)) cursor.at++;
    else if (cursor.fence && closes(cursor.fence, line)) this.passFence(undefined);
    else if (fence) this.enterFence(cursor.fence ? fence : outdentBlock(cursor.lines, cursor.at, fence));
    else if (!this.skipReasoning(line) && !FORMATS.some((parse) => this.take(parse))) this.readProse(line);
  }

  private take(parse: Parser): boolean {
    const { cursor } = this;
    const parsed = parse(cursor);
    if (!parsed) return false;
    for (const block of parsed.blocks) this.blocks.push(block);
    cursor.at = parsed.end;
    cursor.introduction = '';
    this.nameIsSpent = true;
    if (parse === parseSearchReplace && cursor.name) cursor.name = { ...cursor.name, guessed: true };
    else cursor.name = undefined;
    return true;
  }

  private passFence(fence: Fence | undefined): void {
    this.cursor.fence = fence;
    this.cursor.at++;
  }

  private enterFence(fence: Fence): void {
    const { cursor } = this;
    const path = pathInInfo(fence.info, cursor.shown);
    // A language such as `makefile` or `Dockerfile` looks like a file's name, but a name on the line above says more.
    const isNamed = cursor.name && !cursor.name.guessed && !this.nameIsSpent;
    if (path !== undefined && !(isNamed && !/[/:=]/.test(fence.info))) this.setName(path, false);
    const wrapperEnd = cursor.name ? undefined : endOfWrapper(cursor, fence);
    if (wrapperEnd !== undefined) {
      cursor.lines[wrapperEnd] = '';
      return this.passFence(undefined);
    }
    if (holdsEdits(cursor, fence)) return this.passFence(fence);
    if (this.nameIsSpent) cursor.name = undefined;
    this.take(parseFencedFile);
  }

  private setName(path: string, guessed: boolean): void {
    this.cursor.name = { path, guessed };
    this.nameIsSpent = false;
  }

  private skipReasoning(line: string): boolean {
    const { cursor } = this;
    const opens = opensReasoning(line);
    if (!opens && afterReasoning(line) === undefined) return false;
    if (!opens) this.discardDrafts(line);
    this.hasReasoned = true;
    cursor.at = endOfReasoning(cursor.lines, cursor.at);
    const closing = cursor.lines[cursor.at];
    if (closing === undefined) this.blocks.push(cutOff('it ends inside its reasoning, before any answer'));
    // Only one tag a line is looked for again, which keeps a line of nothing but tags linear.
    else cursor.lines[cursor.at] = afterReasoning(closing)?.replace(/<\/[\w:]+>|\[\/THINK\]/gi, '') ?? '';
    return true;
  }

  /** Some servers put the opening tag in the prompt, so everything up to a lone closing tag was reasoning. */
  private discardDrafts(line: string): void {
    const midSentence = afterReasoning(line) !== '' && !line.trimStart().startsWith('<');
    const unsure = this.blocks.length > 0 && (this.hasReasoned || midSentence);
    this.blocks = unsure ? [refusal('a stray closing tag leaves it unclear where the reasoning ends')] : [];
    this.remarks = [];
    Object.assign(this.cursor, { name: undefined, fence: undefined, introduction: '' });
  }

  private readProse(line: string): void {
    const { cursor } = this;
    const { shown, name } = cursor;
    const path = pathOnLine(line, shown) ?? (cursor.fence && pathInComment(line, shown));
    const isLast = cursor.at === cursor.lines.length - 1;
    cursor.at++;
    this.remarks.push({ text: line, blocksBefore: this.blocks.length });
    if (path !== undefined) this.setName(path, false);
    else if (isDebris(line, isLast) || (cursor.fence && !isWrapping(line))) this.refuseStray(line);
    else if (name && !name.guessed && (shown.holdsLine(name.path, line) || looksLikeCode(line))) this.refuseStray(line);
    else if (!cursor.fence) this.readSentence(line);
  }

  private readSentence(line: string): void {
    const { cursor } = this;
    const [first, ...others] = namesInSentence(line, cursor.shown);
    cursor.introduction = line;
    const heading = this.headingAbove();
    // Under a heading for one file, a sentence about another leaves the block with no name.
    if (first && others.length === 0 && (heading ?? first.path) === first.path) this.setName(first.path, true);
    else cursor.name = cursor.name && !first ? { ...cursor.name, guessed: true } : undefined;
  }

  /** The file that the previous line names as a heading. A title such as "Node.js" is none. */
  private headingAbove(): string | undefined {
    const { name, shown } = this.cursor;
    if (!name || name.guessed || !/^(?:#|\*\*)/.test(this.remarks.at(-2)?.text ?? '')) return undefined;
    return shown.has(name.path) || /\/[^/]*\.\w+$/.test(name.path) ? name.path : undefined;
  }

  private refuseStray(line: string): void {
    if (this.blocks.at(-1)?.kind === 'refusal') return;
    const quoted = JSON.stringify(line.slice(0, 80));
    this.blocks.push(refusal(`the line ${quoted} is part of no complete block`, this.cursor.name?.path));
  }

  private checkLastSentence(): void {
    const last = this.blocks.at(-1);
    const { introduction } = this.cursor;
    if (!last || last.kind === 'refusal' || introduction !== this.remarks.at(-1)?.text) return;
    if (/:\**$/.test(introduction.trim().slice(-4))) this.blocks.push(cutOff('it announces more and then stops'));
  }

  /** A closing list of the files that were edited is fine; a new name with nothing under it is not. */
  private checkLastName(): void {
    const { name, fence } = this.cursor;
    const isListed = /^\s*(?:[-*] |\d)/.test(this.remarks.at(-1)?.text ?? '');
    if (!name || name.guessed || fence || isListed || this.blocks.length === 0) return;
    if (this.blocks.some((block) => 'path' in block && block.path === name.path)) return;
    this.blocks.push(cutOff('it names a file and then stops', name.path));
  }
}

export function scanReply(reply: string, shown: Shown): Scanned {
  return new Scanner({
    ...splitReply(reply),
    at: 0,
    shown,
    name: undefined,
    fence: undefined,
    introduction: '',
    countsHaveErred: false,
  }).scan();
}
