// Lists the one-step changes to lines of code that `fix` tries without a model.
import type { LanguageName, SyntaxNode } from '../../syntax/language';
import { contains, splitLines, withLineEndingOf } from '../../text/lines';
import { findInlineTests } from '../inline-tests';
import { rewriteExpression } from './expressions';
import { addGuards } from './guards';
import { KINDS, type Kind } from './kinds';
import { NO_SCOPE, scopeOf, type Scope } from './scope';

export interface Mutation {
  line: number;
  /** What stands in the line's place afterwards, with its ending. */
  text: string;
  kind: Kind;
  likelihood: number;
}

const NOT_CODE = /string|comment|regex|import|decorator|annotation|attribute_item|^type|_type$|raise|throw/;

/** The changes to these lines of `text`, each once. Strings, comments and tests are left alone. */
export function listMutations(
  root: SyntaxNode,
  language: LanguageName,
  text: string,
  wanted: readonly number[],
): Mutation[] {
  const lines = splitLines(text);
  const tests = findInlineTests(root, lines);
  const open = wanted.filter((line) => !tests.some((range) => contains(range, [line, line])));
  const found = new Map<string, Mutation>();
  const visit = (node: SyntaxNode, outer?: Scope): void => {
    const [{ row, column }, end] = [node.startPosition, node.endPosition];
    if (NOT_CODE.test(node.type) || !open.some((line) => row < line && line <= end.row + 1)) return;
    const isFunction = /function|method|constructor/.test(node.type) && node.childForFieldName('body') !== null;
    const scope = outer ?? (isFunction ? scopeOf(node) : undefined);
    const line = lines[row] ?? '';
    const start = column + (row === 0 && line.startsWith('\ufeff') ? 1 : 0);
    if (end.row === row && line.startsWith(node.text, start)) {
      const known = scope ?? NO_SCOPE;
      const rewrites = [...rewriteExpression(node, language, known), ...addGuards(node, language, known, line)];
      for (const [kind, own, share = 1] of rewrites) {
        const changed = line.slice(0, start) + withLineEndingOf(text, own) + line.slice(start + node.text.length);
        const [key, likelihood] = [`${row} ${changed}`, KINDS[kind] * share];
        if (changed !== line && likelihood > (found.get(key)?.likelihood ?? 0))
          found.set(key, { line: row + 1, text: changed, kind, likelihood });
      }
    }
    // To rename a parameter mends nothing, but its default may be wrong.
    const isName = (child: SyntaxNode): boolean => child.type === 'identifier' && /parameters$/.test(node.type);
    for (const child of node.children) if (!isName(child)) visit(child, scope);
  };
  visit(root);
  return [...found.values()];
}
