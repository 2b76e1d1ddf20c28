// The templates that change one expression: another operator or variable, swapped operands, one more or less.
import { wordsIn } from '../../locate/words';
import type { LanguageName, SyntaxNode } from '../../syntax/language';
import type { Rewrite } from './kinds';
import { isCallee, isField, isMemberName, isValue, MEMBER, type Scope } from './scope';

/** Each entry is followed by its likeliest replacements, the best first. */
const alternatives = (table: string): Map<string, string[]> =>
  new Map(table.split(/\s*;\s*/).map((row) => [row.split(' ')[0] ?? '', row.split(' ').slice(1)]));

const OPERATORS = alternatives(`< <= > >=; <= < >= ==; > >= < <=; >= > <= ==; == != <= >=; != == < >; === !== <= >=;
  !== === < >; + - *; - +; * + / **; / * % //; // / % *; % / //; ** *; && ||; || &&; and or; or and; & | ^; | & ^;
  ^ & |; << >>; >> <<; += -= = *=; -= += =; *= += /=; /= *=; &= |= ^=; |= &= ^=; ^= &= |=; ?? ||`);
const PAIRS = `min max; any all; some every; floor ceil; true false; True False; push unshift; pop shift; upper lower;
  toUpperCase toLowerCase; startswith endswith; startsWith endsWith; indexOf lastIndexOf; find rfind; lstrip rstrip;
  keys values; append extend; break continue; ++ --`.split(/\s*;\s*/);
const OPPOSITES = alternatives(PAIRS.flatMap((pair) => [pair, pair.split(' ').reverse().join(' ')]).join(';'));

const LIST = /^(argument_list|arguments|value_arguments|tuple|array|list|expression_list|pattern_list|array_pattern)$/;
const CALL = /^(call|call_expression|method_invocation|invocation_expression)$/;
const TAKES_NUMBER = /argument|subscript|index|slice|return|range|assignment$|declarator/;

function binaryParts({ children }: SyntaxNode): [SyntaxNode, string, SyntaxNode] | undefined {
  const [left, operator, right, more] = children;
  return left && operator && right && !more && !operator.isNamed && OPERATORS.has(operator.text)
    ? [left, operator.text, right]
    : undefined;
}

function swap(node: SyntaxNode, a: SyntaxNode, b: SyntaxNode): string {
  const text = (from: number, to: number): string => node.text.slice(from - node.startIndex, to - node.startIndex);
  const [before, between] = [text(node.startIndex, a.startIndex), text(a.endIndex, b.startIndex)];
  return before + b.text + between + a.text + text(b.endIndex, node.endIndex);
}

function* rewriteOperation(node: SyntaxNode, language: LanguageName): Generator<Rewrite> {
  const [left, operator, right] = binaryParts(node) ?? [];
  if (!left || !operator || !right) return;
  const others = OPERATORS.get(operator)?.filter((other) => language === 'python' || other !== '//') ?? [];
  const gap = node.text.slice(left.text.length, node.text.length - right.text.length);
  for (const [at, other] of others.entries())
    yield ['another operator', left.text + gap.replace(operator, () => other) + right.text, at === 0 ? 1 : 0.6];
  if (/^[-+/%]$|^(\/\/|\*\*|<<|>>)$/.test(operator)) yield ['swapped operands', swap(node, left, right), 0.7];
  if (/^[-+]$/.test(operator) && right.text === '1') yield ['one more or less', left.text];
  else if (!/[<>=]/.test(operator)) for (const { text } of [left, right]) yield ['an operand dropped', text];
}

const MATH_PREFIX: Partial<Record<LanguageName, string>> = {
  python: '',
  javascript: 'Math.',
  typescript: 'Math.',
  java: 'Math.',
};

/** A computed value that should not be negative, or should only replace a smaller or a larger one. */
function* boundValue(node: SyntaxNode, language: LanguageName): Generator<Rewrite> {
  const [prefix, { text, parent }] = [MATH_PREFIX[language], node];
  const isAssigned = /^assignment|declarator/.test(parent?.type ?? '') && isField(node, 'right', 'value');
  if (prefix === undefined || !isAssigned || !/^[-+]$/.test(binaryParts(node)?.[1] ?? '')) return;
  const target = parent?.childForFieldName('left')?.text;
  for (const call of ['abs(', 'max(0, ', ...(target ? [`max(${target}, `, `min(${target}, `] : [])])
    yield ['a value bounded', `${prefix}${call}${text})`];
}

const CASE_METHODS: Partial<Record<LanguageName, [upper: string, lower: string]>> = {
  python: ['upper', 'lower'],
  javascript: ['toUpperCase', 'toLowerCase'],
  typescript: ['toUpperCase', 'toLowerCase'],
  java: ['toUpperCase', 'toLowerCase'],
};

/** A text that is compared with a word may come in another case. */
function* ignoreCase(node: SyntaxNode, language: LanguageName, scope: Scope): Generator<Rewrite> {
  const [left, operator = '', right] = binaryParts(node) ?? [];
  const [, upper, lower] = /^["'](?:([A-Z][^a-z]*)|([a-z][^A-Z]*))["']$/.exec(right?.text ?? '') ?? [];
  const method = CASE_METHODS[language]?.[upper ? 0 : 1];
  if (left && isValue(left, scope) && /^[=!]=+$/.test(operator) && (upper ?? lower) && method)
    yield ['case ignored', `${left.text}.${method}()${node.text.slice(left.text.length)}`];
}

/** A variable for a member of a like name, or the reverse: `width` for `self.width`. */
function* useNamesake(node: SyntaxNode, scope: Scope): Generator<Rewrite> {
  if (!isValue(node, scope)) return;
  const lastWords = (text: string): string[] => wordsIn(text.replace(/^.*\./, ''));
  const own = lastWords(node.text);
  for (const other of MEMBER.test(node.type) ? scope.variables : scope.paths)
    if (lastWords(other).some((word) => own.includes(word))) yield ['another variable', other, 1.2];
}

export function* rewriteExpression(node: SyntaxNode, language: LanguageName, scope: Scope): Generator<Rewrite> {
  const { type, text, parent } = node;
  const parts = node.namedChildren;
  yield* rewriteOperation(node, language);
  yield* boundValue(node, language);
  yield* ignoreCase(node, language, scope);
  yield* useNamesake(node, scope);
  const receiver = CALL.test(type) && node.childForFieldName('function')?.childForFieldName('object');
  const [argument, second] = (receiver && node.childForFieldName('arguments')?.namedChildren) || [];
  if (receiver && argument?.type === 'identifier' && !second && scope.variables.has(receiver.text))
    yield ['swapped operands', swap(node, receiver, argument), 0.6];
  if (node.children.length === 0)
    for (const other of OPPOSITES.get(text) ?? []) yield ['the opposite function or value', other];
  if (LIST.test(type) && parts.length <= 5)
    for (const [at, a] of parts.entries())
      for (const b of parts.slice(at + 1)) yield ['swapped operands', swap(node, a, b)];
  if (/^(0|[1-9]\d{0,8})$/.test(text))
    for (const step of [1, -1]) yield ['one more or less', String(Number(text) + step)];

  const isVariable =
    type === 'identifier' && !isMemberName(node) && scope.variables.has(text) && !isField(node, 'name');
  const names = isVariable
    ? scope.variables
    : isMemberName(node) && !isCallee(parent)
      ? scope.members
      : new Set<string>();
  // The more names there are to choose from, the less likely each is.
  const share = Math.min(1, 3 / names.size) * (isField(node, 'object') ? 0.6 : 1);
  if (!isCallee(node)) for (const other of names) yield ['another variable', other, share];

  const isOperand =
    (isVariable || CALL.test(type) || MEMBER.test(type)) && !isField(node, 'function', 'object', 'array');
  const isCompared = !!parent && /^[<>=!]=*$/.test(binaryParts(parent)?.[1] ?? '');
  const isTarget = isField(node, 'left') || (parent?.type === 'subscript' && isField(node, 'value'));
  if (isOperand && (isCompared || (TAKES_NUMBER.test(parent?.type ?? '') && !isTarget)))
    for (const sign of '+-') yield ['one more or less', `${text} ${sign} 1`, 0.65];

  if (/^(not_operator|unary_expression)$/.test(type) && /^(!|not\b)/.test(text) && parts[0])
    yield ['a condition negated', parts[0].text, 2];
  const condition = type === 'parenthesized_expression' ? parts[0] : node;
  if (isField(node, 'condition') && condition && !binaryParts(condition) && !/^(!|not\b)/.test(condition.text))
    yield [
      'a condition negated',
      text.replace(condition.text, (own) => `${language === 'python' ? 'not ' : '!'}${own}`),
    ];
}
