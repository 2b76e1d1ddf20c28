// Reads a shell script's variables and the files that it sources.
import type { LineRange } from '../../text/lines';
import { findStrayKeywords, namedBy, rangeOf, type Reading, type SyntaxNode } from '../language';

export const shellFaults = (root: SyntaxNode): LineRange[] =>
  findStrayKeywords(root, 'command_name', /^(fi|done|esac|then|do|else|elif|\})$/).map(rangeOf);

export function readShell(node: SyntaxNode): Reading | undefined {
  const name = node.childForFieldName('name');
  if (node.type === 'command') return name?.text === 'source' || name?.text === '.' ? { kind: 'import' } : undefined;
  // Secondary, because a script assigns to one variable many times.
  const isVariable = node.type === 'variable_assignment' && name?.type === 'variable_name';
  return isVariable ? namedBy(name, { isVariable, secondary: true }) : undefined;
}
