import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { subjectOfFix } from '../../src/core/fix/describe';
import { rankExcerpts } from '../../src/core/fix/excerpts';
import { instrument } from '../../src/core/fix/probes';
import { isProgress } from '../../src/core/fix/progress';
import { scoreProbes, spinningProbe } from '../../src/core/fix/spectrum';
import { listMutations } from '../../src/core/fix/templates';
import { scratch, testWith } from '../helpers/sandbox';
import { syntax } from '../syntax/real-syntax';

const mutations = (path, text) =>
  syntax.readTree(path, text, (root, { name }) =>
    listMutations(
      root,
      name,
      text,
      Array.from(text.split('\n'), (_, at) => at + 1),
    ),
  );

test.each([
  ['a.py', 'def f(a, b):\n    return g(a, b)\n', '    return g(b, a)\n'],
  ['a.py', 'def f(xs, at):\n    return xs[at]\n', '    return xs[at - 1]\n'],
  ['a.py', 'def f(é, b):\r\n\treturn "😀" * é + é\r\n', '\treturn "😀" * é + b\r\n'],
  ['a.ts', 'const f = (a: number[]) => Math.min(...a);', 'const f = (a: number[]) => Math.max(...a);'],
  ['a.js', 'function f(a) {\n  if (a) return 1;\n}\n', '  if (!a) return 1;\n'],
  ['a.js', 'function f(a, b) {\n  const gap = a - b;\n}\n', '  const gap = Math.abs(a - b);\n'],
  ['a.js', 'function f(a, b) {\n  return a.includes(b);\n}\n', '  return b.includes(a);\n'],
  ['a.py', 'def f(self, width):\n    g(self.max_width)\n    return h(width)\n', '    return h(self.max_width)\n'],
  ['a.js', 'function f(name) {\n  return this.name;\n}\n', '  return name;\n'],
  ['a.py', 'def f(word):\n    return word == "END"\n', '    return word.upper() == "END"\n'],
  ['a.ts', 'function f(word) {\n  return word !== "no";\n}\n', '  return word.toLowerCase() !== "no";\n'],
  ['a.py', 'def f(a, b, c):\n    if a or b:\n        g(c)\n', '    if (a or b) and c:\n'],
  ['a.js', 'function f(a, b) {\n  if (a) g();\n  if (b) h();\n}\n', '  if (a && !b) g();\n'],
  ['a.py', 'def f(a):\r\n\tg(a)\r\n', '\tif a:\r\n\t\tg(a)\r\n'],
  ['a.py', 'def f():\n    _, a = g()\n    h(a.b)\n', '    _, a = g()\n    if a is None:\n        return\n'],
  ['a.js', 'function f() {\n  const a = g();\n  h(a.b);\n}\n', '  const a = g();\n  if (!a) return;\n'],
  ['a.go', 'package a\nfunc f(a int) bool {\n\treturn a < 3\n}\n', '\treturn a <= 3\n'],
  ['a.rs', 'fn f(a: u8) -> u8 {\n    a + 1\n}\n', '    a\n'],
  ['A.java', 'class A {\n  int f(int a, int b) {\n    return a - b;\n  }\n}\n', '    return b - a;\n'],
])('a template changes %s: %j', async (path, text, line) => {
  expect((await mutations(path, text)).map((one) => one.text)).toContain(line);
});

test.each([
  [
    'a.py',
    'def f(a):\n    return a + 2\n    """\n    >>> f(1) + 1\n    3\n    """\n    assert a > 1\ndef test_f():\n    x = 1 + 2\nif __name__ == "__main__":\n    print(f(1) == 2)\n',
  ],
  [
    'a.rs',
    'fn f(a: u8) -> u8 {\n    a + 2\n}\n/// assert_eq!(f(1), 2);\n#[cfg(test)]\nmod checks {\n    fn one() { let x = 1 + 2; }\n}\n#[test]\n#[ignore]\nfn two() {\n    let y = 1 + 2;\n}\n',
  ],
  [
    'a.ts',
    'export const f = (a) =>\n  a + 2;\nif (import.meta.vitest) {\n  const x = 1 + 2;\n}\nconsole.assert(f(1) === 2);\n',
  ],
])('templates leave the tests in %s alone', async (path, text) => {
  expect(new Set((await mutations(path, text)).map(({ line }) => line))).toEqual(new Set([2]));
});

/** Gives what the program printed with probes in it, and the first lines of the regions that ran. */
async function runProbed(program, name, text) {
  const folder = scratch();
  const file = join(folder, 'probes');
  const probed = await syntax.readTree(name, text, (root, language) =>
    instrument(root, language.name, text, { firstProbe: 0, file }),
  );
  writeFileSync(join(folder, name), probed.text);
  const { stdout, stderr } = spawnSync(program, [name], { cwd: folder, encoding: 'utf8' });
  const scores = scoreProbes({ whole: readFileSync(file, 'utf8') }, []);
  return [stdout + stderr, [...scores.keys()].map((probe) => probed.regions[probe][0]).sort((a, b) => a - b)];
}

testWith('python3')('probes leave a Python module as it behaves', async () => {
  const text = `"""Doc."""
from __future__ import annotations
class A:
\tdef f(self, n):
\t\t"""Own."""
\t\tif n: return 1
\t\t@staticmethod
\t\tdef g(): pass
\t\treturn 2
print(__doc__, A.f.__doc__, A().f(0))
`;
  expect(await runProbed('python3', 'a.py', text)).toEqual(['Doc. Own. 2\n', [6, 7]]);
});

test.each(['a.cjs', 'a.mjs'])('probes leave %s as it behaves', async (name) => {
  const text = `#!/usr/bin/env node
const pair = (a) => (b) => ({ a, b })
function f(n) {
  'use strict'
  switch (n) {
    case 1: return 'one'
    default: return this
  }
}
console.log(pair(1)(2).b + '', f(0) + '')`;
  expect(await runProbed(process.execPath, name, text)).toEqual(['2 undefined\n', [2, 2, 5, 7]]);
});

test('a probe scores by the failing tests that reach it, also where workers write in turn', () => {
  const whole = '1 T t.py::good\n2 T t.py::bad\n1 0 1\n2 0 1\n2 1 1\n1 2 1\n';
  expect([...scoreProbes({ whole }, ['bad'])]).toEqual([
    [0, 1 / Math.sqrt(2)],
    [1, 1],
  ]);
});

test('code that runs once in a process scores as code that every test runs', () => {
  const whole = '1 T good\n1 0 1\n1 1 1\n1 T bad1\n1 1 1\n1 T bad2\n1 1 1\n';
  const scores = scoreProbes({ whole, failing: '1 T bad1\n1 0 1\n1 1 1\n1 T bad2\n1 1 1\n' }, ['bad1', 'bad2']);
  expect([scores.get(0), scores.get(1)]).toEqual([2 / Math.sqrt(6), 2 / Math.sqrt(6)]);
});

test('only a run that ends in a long stretch with no new line is taken for an endless loop', () => {
  const logs = ['7 3 1\n7 3 65536 2.5\n', '7 3 65536 0.1\n', '7 3 65536 2.5\n7 4 1\n', ''];
  expect(logs.map(spinningProbe)).toEqual([3, undefined, undefined, undefined]);
});

test('a table is suspected with the code that uses it', async () => {
  const text = 'RATES = {"a": 1}\n\nOTHER = {"b": 2}\n\ndef rate(key):\n    return RATES[key]\n';
  const file = { path: 'a.py', text, outline: await syntax.outline('a.py', text), traced: [], recent: [], found: [] };
  const ranked = rankExcerpts([{ ...file, coverage: new Map([[6, 1]]) }], { text: '', title: '' }, 1000);
  expect(ranked.map(({ name }) => name)).toEqual(['rate', 'RATES']);
});

const run = (failed, passed) => ({
  tests: { passed, failed: failed.length, cases: failed.map((name) => ({ name, suite: '', status: 'failed' })) },
});

test.each([
  ['mends one', run(['a'], 2), true],
  ['mends two and breaks another', run(['c'], 2), false],
  ['loses a test', run(['a'], 1), false],
  ['ran only some tests', { ...run(['a'], 2), narrowed: true }, false],
])('a change that %s', (_, after, expected) => {
  expect(isProgress(run(['a', 'b'], 1), after)).toBe(expected);
});

test('the subject says what was mended, and only if it was', () => {
  const failure = run(['test_total[1]', 'test_total[2]'], 0);
  expect([true, false].map((passes) => subjectOfFix(failure, ['Cart.total'], passes))).toEqual([
    'Fix Cart.total so that test_total passes',
    'Try to fix Cart.total',
  ]);
});
