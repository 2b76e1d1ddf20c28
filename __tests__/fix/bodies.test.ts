import { buildBodyPrompt, findBody, withBodyFrom } from '../../src/core/fix/bodies';
import { syntax } from '../syntax/real-syntax';

const bodyOf = (path, text) =>
  syntax.readTree(path, text, (root) => findBody(root, text, [1, text.split('\n').length]));

const PYTHON =
  'def mean(\n    items,\n):\n    """The mean."""\n    total = items.weight\n    return total\n\n\nX = 1\n';
const SCRIPT = '/** The mean. */\nconst mean = (items) => {\n  return items[0];\n};\n';

test('the prompt hides the body, and keeps the documentation and the members that it used', async () => {
  const { user, grammar } = buildBodyPrompt(
    '',
    { path: 'a.py', text: PYTHON },
    await bodyOf('a.py', PYTHON),
    'mean',
    true,
  );
  expect(user).toContain('"""The mean."""\n    ...\n\n\nX = 1');
  expect(user).toContain('members: weight');
  expect(user).not.toContain('total');
  expect(grammar).toContain(JSON.stringify('\ndef mean(\n    items,\n):\n'));
});

test.each([
  [
    'a.py',
    PYTHON,
    '```python\ndef mean(\n    items,\n):\n    return 2\n```',
    PYTHON.replace(/total =[^]*total/, 'return 2'),
  ],
  [
    'a.js',
    SCRIPT,
    '```js\nconst mean = (items) => {\n  if (1) {\n    go();\n  }\n}',
    SCRIPT.replace('return items[0];', 'if (1) {\n    go();\n  }'),
  ],
  [
    'a.js',
    `\ufeff${SCRIPT.replaceAll('\n', '\r\n')}`,
    'const mean = (items) => {\n  go();\n}',
    `\ufeff${SCRIPT.replace('return items[0]', 'go()').replaceAll('\n', '\r\n')}`,
  ],
  ['a.js', SCRIPT, 'const mean = (list) => {\n  go();\n}', undefined],
  ['a.js', SCRIPT, 'const mean = (items) => {\n  go(', undefined],
])('only the body of %s is replaced: %#', async (path, text, reply, expected) => {
  expect(withBodyFrom(reply, text, await bodyOf(path, text))).toBe(expected);
});

test.each([
  ['a.py', 'def f(x): return x\n', undefined],
  ['a.py', 'class A:\n    def f(self):\n        pass\n', undefined],
  ['a.js', 'const f = (x) => x;\n', undefined],
  ['a.js', 'function f(x) {\n  return x;\n}\n', false],
  ['a.go', 'package a\n\n// F doubles.\nfunc F(x int) int {\n\treturn x\n}\n', true],
])('in %s, %j has a documented body: %s', async (path, text, expected) => {
  expect((await bodyOf(path, text))?.isDocumented).toBe(expected);
});
