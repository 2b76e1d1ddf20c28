import { isProgress } from '../../src/core/fix/progress';
import { buildStatementPrompt, findStatement, withStatementFrom } from '../../src/core/fix/statements';
import { applySuggestion } from '../../src/core/fix/suggestions';
import { grammarPattern } from '../helpers/gbnf';
import { syntax } from '../syntax/real-syntax';

const TEXT = 'def f(a):\n    b = g(\n        a,\n    )\n\n    return b\n';
const ERROR = { path: 'a.py', line: 6, column: 12 };
const printed = (...rows) =>
  ['X1 other', ' --> a.py:6:1', '', 'RET504 needless', ' --> a.py:6:12', 'help: Remove it', '  |', ...rows, '  |'].join(
    '\n',
  );
const ROWS = [
  '1 | def f(a):',
  '  -     b = g(',
  '2 +     return g(',
  '3 |         a,',
  '4 |     )',
  '5 |',
  '  -     return b',
];
const MENDED = 'def f(a):\n    return g(\n        a,\n    )\n\n';

test.each([
  ['plain', (text) => text],
  ['with a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
])('a printed suggestion is applied to a file that is saved %s', (_, saved) => {
  expect(applySuggestion(printed(...ROWS), ERROR, saved(TEXT))).toEqual({ text: saved(MENDED), isUnsafe: false });
});

test('a suggestion may be called unsafe', () => {
  const output = `${printed(...ROWS)}\nnote: This is an unsafe fix and may change runtime behavior`;
  expect(applySuggestion(output, ERROR, TEXT).isUnsafe).toBe(true);
});

test.each([
  ['quotes other lines', printed('  -     c = g(', '2 +     return g(')],
  ['shows only the new line', printed('2 |     mut b = g(', '  |     +++')],
  ['has no change', printed()],
])('a suggestion that %s is not applied', (_, output) => {
  expect(applySuggestion(output, ERROR, TEXT)).toBeUndefined();
});

test.each([
  ['a.py', TEXT, 3, [2, 4]],
  ['a.py', TEXT, 6, [6, 6]],
  ['a.ts', 'a = g()\n;(b as B).c = 1\n', 2, [2, 2], 11],
  ['a.ts', `function f(a) {\n${'  g(a);\n'.repeat(9)}}\n`, 1, [1, 1]],
])('in %s, the statement is found: %#', async (path, text, line, range, column = undefined) => {
  expect(await syntax.readTree(path, text, (root) => findStatement(root, text, { line, column }).range)).toEqual(range);
});

test.each([
  ['```python\n    b = h(a)\n```', 'def f(a):\n    b = h(a)\n\n    return b\n'],
  ['```python\n```', undefined],
  ['```python\ndef f(a):\n    b = h(a)\n```', undefined],
  ['It is right as it is.', undefined],
])("the reply %j takes the statement's place only at its depth", (reply, expected) => {
  expect(withStatementFrom(reply, TEXT, { range: [2, 4], names: [] }, { message: 'Use h' })).toBe(expected);
});

const INDEXED = 'function f() {\r\n  return g(\r\n    this.props.ref,\r\n  );\r\n}\r\n';
const AT_REF = { line: 3, column: 16, message: "Property 'ref' must be accessed with ['ref']." };
const statementAtRef = () => syntax.readTree('a.ts', INDEXED, (root) => findStatement(root, INDEXED, AT_REF));
const replyWith = (argument) => `\`\`\`ts\n  return g(\n    ${argument},\n  );\n\`\`\``;

test.each([
  ["this.props['ref']", true],
  ["this['ref']", false],
])('a rewrite to %s keeps the names that the error is not about: %s', async (argument, expected) => {
  expect(withStatementFrom(replyWith(argument), INDEXED, await statementAtRef(), AT_REF)).toBe(
    expected ? INDEXED.replace('this.props.ref', argument) : undefined,
  );
});

test.each([
  ['rest', [true, true, false]],
  ['other', [true, false, false]],
  ['all', [true, true, true]],
])("the grammar for '%s' leaves the model that much of the statement", async (freedom, expected) => {
  const { grammar } = buildStatementPrompt(
    '',
    { path: 'a.ts', text: INDEXED },
    await statementAtRef(),
    AT_REF,
    freedom,
  );
  const replies = ["this.props['ref']", 'this.props.ref', "this['ref']"].map(replyWith);
  expect(replies.map((reply) => grammarPattern(grammar).test(reply))).toEqual(expected);
});

test('an optional chain before the error stays whole', () => {
  const [file, error] = [
    { path: 'a.ts', text: 'f(a?.b)\n' },
    { line: 1, column: 6, message: 'index it' },
  ];
  const { grammar } = buildStatementPrompt('', file, { range: [1, 1], names: [] }, error, 'other');
  const allows = (line) => grammarPattern(grammar).test(`\`\`\`\n${line}\n\`\`\``);
  expect(["f(a?.['b'])", "f(a?['b'])", 'f(a?.b)'].map(allows)).toEqual([true, false, false]);
});

test('a statement may be deleted where the error calls it unused', () => {
  const error = { message: 'Local variable `b` is assigned to but never used' };
  expect(withStatementFrom('```\n```', TEXT, { range: [2, 4], names: ['b', 'g', 'a'] }, error)).toBe(
    'def f(a):\n\n    return b\n',
  );
});

test.each([
  [['possibly undefined'], true],
  [['"," expected'], false],
])('two errors that become %j are progress: %s', (messages, expected) => {
  const failure = (all) => ({ diagnostics: all.map((message) => ({ path: 'a.ts', line: 1, kind: 'error', message })) });
  expect(isProgress(failure(['possibly undefined', 'no such name']), failure(messages))).toBe(expected);
});
