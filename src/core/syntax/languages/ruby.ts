// Reads Ruby's classes, constants, requires, and the blocks that define tests and Rake tasks.
import type { LineRange } from '../../text/lines';
import { findStrayKeywords, namedBy, rangeOf, type Reading, type SyntaxNode } from '../language';

const IMPORTS = ['require', 'require_relative', 'load'];
const TITLED_BLOCKS = ['describe', 'context', 'it', 'specify', 'test', 'feature', 'scenario', 'task', 'namespace'];

function readCall(call: SyntaxNode): Reading | undefined {
  const method = call.childForFieldName('method')?.text ?? '';
  if (IMPORTS.includes(method) && !call.childForFieldName('receiver')) return { kind: 'import' };
  const [first] = call.childForFieldName('arguments')?.namedChildren ?? [];
  // `private def name`
  if (first?.type === 'method' || first?.type === 'singleton_method') return namedBy(first.childForFieldName('name'));
  const block = call.childForFieldName('block');
  if (!block) return undefined;
  const body = block.childForFieldName('body');
  if (!TITLED_BLOCKS.includes(method)) {
    // `class_methods do` and the like hold methods. The assignments in a block are its own.
    return { kind: 'group', nodes: body?.namedChildren.filter(({ type }) => type.endsWith('method')) ?? [] };
  }
  const title = first?.type === 'pair' ? first.childForFieldName('key') : first;
  return namedBy(title, { name: title?.text.replace(/^['":]|['"]$/g, ''), body, isFunction: true, secondary: true });
}

export const rubyFaults = (root: SyntaxNode, lines: readonly string[]): LineRange[] =>
  findStrayKeywords(root, 'identifier', /^(end|else|elsif|when|rescue|ensure)$/)
    // `range.end` and `def end` are names.
    .filter(
      ({ text, startPosition: { row, column } }) =>
        lines[row]?.search(/\S/) === column && !lines[row].startsWith(`${text}:`, column),
    )
    .map(rangeOf);

export function readRuby(node: SyntaxNode): Reading | undefined {
  if (node.type === 'call') return readCall(node);
  if (node.type === 'assignment') {
    const left = node.childForFieldName('left');
    const body = node.childForFieldName('right')?.childForFieldName('block')?.childForFieldName('body');
    return left?.type === 'constant' ? namedBy(left, { body, isVariable: true }) : undefined;
  }
  if (node.type !== 'class' && node.type !== 'module') return undefined;
  const name = node.childForFieldName('name');
  const owner = name?.childForFieldName('scope')?.text.replaceAll('::', '.');
  return namedBy(name?.childForFieldName('name') ?? name, { owner, body: node.childForFieldName('body') });
}
