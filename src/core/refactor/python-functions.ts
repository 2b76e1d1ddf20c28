// Reads a Python function or class as a block of lines, and shifts such a block to another depth.
import { partsOf, selectAll, selectNode } from '../names/readers/grammar';
import type { SyntaxNode } from '../syntax/language';
import { isInAny } from './layout';
import { wholeLines } from './lists';
import { extentOf, findNode } from './sites';
import type { OffsetRange, ParsedSource, TextEdit } from './source';

/** Its extent is whole lines, with its decorators and the comments directly above it. */
export interface PythonBlock extends OffsetRange {
  kind: 'function' | 'class';
  /** Where its first decorator or its keyword starts. */
  head: number;
  decorators: (OffsetRange & { text: string })[];
  parameters: (OffsetRange & { text: string })[];
  /** Every name in its code. A member's starts with a dot. */
  names: string[];
  /** Strings whose lines must stay as they are: all but docstrings. */
  literals: OffsetRange[];
  /** Where the first statement of its body starts. */
  body: number;
  /** It is the only statement of the block that holds it. */
  isAlone: boolean;
}

const withText = (node: SyntaxNode): OffsetRange & { text: string } => ({ ...extentOf(node), text: node.text });

/** A comment above the first statement of a block hangs before the block, so comments are found in the text. */
function commentsStart(source: ParsedSource, lineStart: number, limit: number): number {
  const above = source.lineStart(lineStart - 1);
  return above > limit && /^\s*#/.test(source.after(above)) ? commentsStart(source, above, limit) : lineStart;
}

/** The function or class whose name stands at `offset`. */
export function readBlockAt(root: SyntaxNode, source: ParsedSource, offset: number): PythonBlock | undefined {
  const definition = findNode(root, source, offset)?.parent;
  if (!definition || !/^(function|class)_definition$/.test(definition.type)) return undefined;
  const node = definition.parent?.type === 'decorated_definition' ? definition.parent : definition;
  const siblings = partsOf(node.parent ?? undefined);
  const previous = siblings.findLast(({ endIndex }) => endIndex <= node.startIndex);
  const { start, end } = wholeLines(source, extentOf(node));
  return {
    start: commentsStart(source, start, previous?.endIndex ?? 0),
    end,
    kind: definition.type === 'class_definition' ? 'class' : 'function',
    head: node.startIndex,
    decorators: selectAll(node, '@decorator').map(withText),
    parameters: partsOf(selectNode(definition, 'parameters')).map(withText),
    names: node
      .descendantsOfType(['identifier'])
      .map(({ text, startIndex }) => (source.text[startIndex - 1] === '.' ? `.${text}` : text)),
    literals: node
      .descendantsOfType(['string'])
      .filter(({ parent }) => parent?.type !== 'expression_statement')
      .map(extentOf),
    body: partsOf(selectNode(definition, 'body'))[0]?.startIndex ?? node.endIndex,
    isAlone: siblings.length === 1,
  };
}

/** Python gives such a name its class's name as a prefix, so it means something else inside a class than outside. */
export const findMangled = ({ names }: PythonBlock): string | undefined =>
  names.find((name) => /^\.?__/.test(name) && !name.endsWith('__'));

/** The edits that give each line of a block the indentation `to` in place of `from`. */
export function shiftBlock(source: ParsedSource, block: PythonBlock, from: string, to: string): TextEdit[] {
  const edits: TextEdit[] = [];
  for (let start = block.start; start < block.end; start = source.nextLine(start)) {
    const line = source.after(start);
    if (line.trim() !== '' && line.startsWith(from) && !isInAny(block.literals, start - 1))
      edits.push({ start, end: start + from.length, text: to });
  }
  return edits;
}
