// Places a reply's edits in the files that the model was shown, with the parsers' help for code blocks.
import type { MoveFile } from '../../core/refactor/refactoring';
import { readReply, type ReplyResult } from '../../core/reply';
import { applyReply, type ReplyTarget } from '../../core/reply/apply';
import type { ParsedBlock } from '../../core/reply/blocks/definitions';
import { splitImports } from '../../core/reply/blocks/imports';
import { createProbe, listProbes, readProbe, shiftOutline } from '../../core/reply/blocks/probe';
import { trimBlankLines, type Source } from '../../core/reply/blocks/source';
import type { Whole } from '../../core/reply/edit';
import { maskText } from '../../core/reply/mask';
import { parseDocument } from '../../core/reply/text';
import type { ShownFile } from '../../core/task/files';
import { editableRanges } from '../../core/view/surroundings';
import type { Can } from '../../effects';
import type { Syntax } from '../../effects/syntax';

/** A reply with more code blocks than this, or a longer block, is no short reply, and is not worth parsing. */
const MOST_BLOCKS = 100;
const LONGEST_BLOCK = 1000;

const toSource = ({ path, text, ranges, readOnlyRanges = [] }: ShownFile): Source => ({
  path,
  lines: parseDocument(text).lines,
  parts: ranges,
  readOnlyParts: readOnlyRanges,
});

async function toTarget(syntax: Syntax, file: ShownFile): Promise<ReplyTarget> {
  const { path, text, ranges } = file;
  if (!ranges) return { text, editable: text };
  const outline = await syntax.outline(path, text);
  const editable = maskText(text, editableRanges({ ...file, imports: outline?.imports }) ?? []);
  return { text, editable, source: { ...toSource(file), outline } };
}

async function parseBlock(syntax: Syntax, source: Source, written: string[]): Promise<ParsedBlock | undefined> {
  const whole = createProbe(source, trimBlankLines(written));
  const outline = await syntax.outline(source.path, whole.text);
  if (!outline) return undefined;
  const { imports, body } = splitImports(whole.lines, shiftOutline(outline, whole));
  const readings: ParsedBlock['readings'] = [];
  for (const probe of listProbes(source, body)) {
    const reading = readProbe(probe, await syntax.outline(source.path, probe.text));
    if (reading) readings.push(reading);
  }
  return { imports, readings };
}

export async function placeReply(
  { syntax }: Can<'syntax'>,
  text: string,
  files: readonly ShownFile[],
  instruction: string,
  /** A reply that only moves files has the tool mend their importers. */
  followsMoves = false,
): Promise<ReplyResult> {
  const targets = new Map<string, ReplyTarget>();
  for (const file of files) targets.set(file.path, await toTarget(syntax, file));
  const reply = readReply(text, new Map([...targets].map(([path, { editable }]) => [path, editable])));
  if (reply.kind !== 'edits') return reply;
  const moves = reply.edits.flatMap((edit): MoveFile | [] =>
    edit.kind === 'rename' ? { kind: 'moveFile', path: edit.path, destination: edit.to } : [],
  );
  if (followsMoves && moves.length === reply.edits.length) {
    const operations = moves.map(
      (move) => ({ kind: 'operation', name: 'Refactor', path: move.path, refactoring: move, block: 1 }) as const,
    );
    return applyReply(
      { ...reply, edits: [], operations: [...reply.operations, ...operations] },
      targets,
      new Map(),
      instruction,
    );
  }
  const parsed = new Map<Whole, ParsedBlock>();
  const blocks = reply.edits.filter((edit) => edit.kind === 'whole');
  for (const block of blocks.length > MOST_BLOCKS ? [] : blocks) {
    const [file, target] = [files.find(({ path }) => path === block.path), targets.get(block.path)];
    if (!file || !target || block.lines.length > LONGEST_BLOCK) continue;
    const source = (target.source ??= toSource(file));
    source.outline ??= await syntax.outline(file.path, file.text);
    const result = source.outline && (await parseBlock(syntax, source, block.lines));
    if (result) parsed.set(block, result);
  }
  return applyReply(reply, targets, parsed, instruction);
}
