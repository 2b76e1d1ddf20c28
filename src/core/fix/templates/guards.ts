// The templates that make code run in fewer cases: a narrower condition, or a new one.
import type { LanguageName, SyntaxNode } from '../../syntax/language';
import type { Rewrite } from './kinds';
import { isField, valuesIn, type Scope } from './scope';

/** How a language in which any value can be tested for truth writes these. */
interface Spelling {
  and: string;
  not: string;
  when(condition: string, statement: string, indent: string): string;
  isMissing(name: string): string;
  leave: string;
}

const ECMASCRIPT: Spelling = {
  and: '&&',
  not: '!',
  when: (condition, statement) => `if (${condition}) ${statement}`,
  isMissing: (name) => `!${name}`,
  leave: 'return;',
};

const SPELLINGS: Partial<Record<LanguageName, Spelling>> = {
  javascript: ECMASCRIPT,
  typescript: ECMASCRIPT,
  python: {
    and: 'and',
    not: 'not ',
    when: (condition, statement, indent) =>
      `if ${condition}:\n${indent}${indent.includes('\t') ? '\t' : '    '}${statement}`,
    isMissing: (name) => `${name} is None`,
    leave: 'return',
  },
};

/** The more there are to choose from, the less likely each is. */
const shareAmong = ({ size }: ReadonlySet<string>): number => Math.min(1, 2 / size);

const namesIn = (node: SyntaxNode | null | undefined, scope: Scope): Set<string> =>
  new Set(node ? valuesIn(node, scope).map(({ text }) => text) : []);

/** By a value that the guarded code uses, or by a flag of the function. */
function* narrowCondition(node: SyntaxNode, { and, not }: Spelling, scope: Scope): Generator<Rewrite> {
  const { parent } = node;
  const holder = parent?.type === 'parenthesized_expression' ? parent : node;
  if (!node.isNamed || node.type === 'parenthesized_expression' || !isField(holder, 'condition')) return;
  const old = /\bor\b|\bif\b|\|\||\?[^.]|:=| = /.test(node.text) ? `(${node.text})` : node.text;
  const used = namesIn(holder.parent?.childForFieldName('consequence'), scope);
  for (const name of used) if (name !== old) yield ['a condition narrowed', `${old} ${and} ${name}`, shareAmong(used)];
  for (const flag of scope.flags)
    for (const term of flag === old ? [] : [flag, not + flag])
      yield ['a condition narrowed', `${old} ${and} ${term}`, shareAmong(scope.flags) / 2];
}

/** A call is made only if its argument is there, or the function ends where a call has given nothing. */
function* guardStatement(node: SyntaxNode, spelling: Spelling, scope: Scope, line: string): Generator<Rewrite> {
  const [inner] = node.namedChildren;
  // In a branch without brackets, a new `if` could take over the `else`.
  if (!inner || line.trim() !== node.text || !/block$/.test(node.parent?.type ?? '')) return;
  const indent = line.slice(0, line.indexOf(node.text));
  if (node.type === 'expression_statement' && /^(call|augmented)/.test(inner.type)) {
    const used = namesIn(inner.childForFieldName('arguments') ?? inner.childForFieldName('right'), scope);
    for (const name of used) yield ['a guard added', spelling.when(name, node.text, indent), shareAmong(used)];
  }
  const value = inner.childForFieldName('right') ?? inner.childForFieldName('value');
  const target = /^assignment|declarator/.test(inner.type) ? inner.namedChildren[0] : undefined;
  if (scope.returnsValue || !value?.type.startsWith('call')) return;
  for (const { text } of target?.descendantsOfType(['identifier']) ?? [])
    if (text !== '_' && /^identifier|pattern/.test(target?.type ?? ''))
      yield [
        'a guard added',
        `${node.text}\n${indent}${spelling.when(spelling.isMissing(text), spelling.leave, indent)}`,
      ];
}

/** `line` is the one that holds the node. */
export function* addGuards(node: SyntaxNode, language: LanguageName, scope: Scope, line: string): Generator<Rewrite> {
  const spelling = SPELLINGS[language];
  if (!spelling) return;
  yield* narrowCondition(node, spelling, scope);
  yield* guardStatement(node, spelling, scope, line);
}
