import { followRanges } from '../../src/core/view/follow';
import { placeReply } from '../../src/flows/generate/place';
import { syntax } from '../syntax/real-syntax';
import { diff, edit, whole } from './outcome';

const HEAD = 'import os\nfrom json import loads\n\n\nclass Shop:\n    def open(self):\n        return os.name\n\n';
const PART = '    def price(self, count):\n        total = count * 2\n        return total\n';
const TAIL = '\n    def close(self):\n        return None\n';
const TEXT = HEAD + PART + TAIL;
const NEW = PART.replace('2', '3');
const CHANGED = HEAD + NEW + TAIL;
const flush = (text) => text.replace(/^ {4}/gm, '');

/** The new text, or the kind of the result. `ranges: null` shows the whole file. */
async function applied(reply, { path = 'shop.py', text = TEXT, ranges = [[9, 11]], instruction = '', ...rest } = {}) {
  const file = { path, text, readOnly: false, ranges: ranges ?? undefined, ...rest };
  const result = await placeReply({ syntax }, reply, [file], instruction);
  return result.kind === 'changes' ? result.changes.find((change) => change.path === path).text : result.kind;
}
const rewritten = (body, options) => applied(whole(options?.path ?? 'shop.py', body), options);

describe.each([
  ['its own part', [[9, 11]]],
  ['a larger part', [[5, 14]]],
  ['a whole file', null],
])('in %s', (_, ranges) => {
  test.each([
    ['as shown', NEW],
    ['flush left', flush(NEW)],
    ['under its class', `class Shop:\n${NEW}`],
    ['with an import repeated', `import os\n\n${NEW}`],
  ])('a method written %s replaces its namesake', async (_, body) => {
    expect(await rewritten(body, { ranges })).toBe(CHANGED);
  });

  test.each([
    ['import math', 'loads\n', 'loads\nimport math\n'],
    ['from json import dumps, loads', 'import loads', 'import dumps, loads'],
    ['from __future__ import annotations', 'import os', 'from __future__ import annotations\nimport os'],
  ])('"%s" joins the imports', async (line, old, fresh) => {
    expect(await rewritten(`${line}\n\n${NEW}`, { ranges })).toBe(CHANGED.replace(old, fresh));
  });

  test('a new method stays beside the one that it was written beside', async () => {
    const added = '\n    def tax(self):\n        return 1\n';
    expect(await rewritten(NEW + added, { ranges })).toBe(HEAD + NEW + added + TAIL);
  });

  test('a BOM, CRLF and a missing last newline stay as they are', async () => {
    const saved = (text) => `\ufeff${text.replaceAll('\n', '\r\n').trimEnd()}`;
    expect(await rewritten(NEW, { text: saved(TEXT), ranges })).toBe(saved(CHANGED));
  });

  test('a shown import line can be edited', async () => {
    expect(
      await applied(edit('shop.py', 'from json import loads\n', 'from tomllib import loads\n'), {
        ranges: ranges && [[9, 11]],
      }),
    ).toBe(TEXT.replace('json', 'tomllib'));
  });

  test.each([
    ['imports a known name from elsewhere', `from tomllib import loads\n\n${NEW}`],
    ['may mean a function of the module', 'def price(count):\n    total = count * 2\n    return total\n'],
    ['would have its string indented', 'def price(self, count):\n    total = """a\nb"""\n    return total\n'],
    ['has a statement of the module after it', `${NEW}\n\ndefault_shop = Shop()\n`],
    ['leaves out lines', '    def price(self, count):\n        # ... existing code ...\n'],
  ])('a method that %s is refused', async (_, body) => {
    expect(await rewritten(body, { ranges })).toBe('unusable');
  });
});

const LOOP = 'def check(rows):\n    errors = []\n    for row in rows:\n        errors.append(row)\n    return errors\n';
const EARLY = 'def first(rows):\n    for row in rows:\n        use(row)\n        return row\n';
const C = '#include <stdio.h>\n#ifdef _WIN32\n#include <io.h>\n#endif\n\nint size(char *s) {\n  return 0;\n}\n';
const RUST = 'use std::fmt;\n\nmod inner {\n    fn size() -> u8 {\n        0\n    }\n}\n';
const LOAD = "const fs = require('fs');\nconst dir = '.';\n\nfunction load() {\n  return 1;\n}\n";

// prettier-ignore
test.each([
  ['a return like the next line', 'a.py', LOOP, [4, 4], '        errors.append(row)\n        return errors\n', LOOP.replace('(row)\n', '(row)\n        return errors\n')],
  ['a return that leaves its loop', 'a.py', EARLY, [3, 4], '        use(row)\n    return row\n', EARLY.replace('        return', '    return')],
  ['a lone line that leaves its loop', 'a.py', EARLY, [4, 4], '    return row\n', 'unusable'],
  ['a key that moves up a level', 'a.yaml', 'a:\n  b: 1\n  c: 2\n', [3, 3], 'c: 2\n', 'unusable'],
  ['a copy of the next line', 'a.py', LOOP, [4, 4], '        errors.append(row.id)\n    return errors\n', 'unusable'],
  ['an import inside a function', 'a.py', LOOP, [2, 2], '    import queue\n    errors = queue.Queue()\n', LOOP.replace('errors = []', 'import queue\n    errors = queue.Queue()')],
  ['a require inside a function', 'a.js', LOAD, [5, 5], "  const pkg = require(dir + '/x');\n  return pkg;\n", LOAD.replace('return 1', "const pkg = require(dir + '/x');\n  return pkg")],
  ['a computed require above a function', 'a.js', LOAD, [4, 6], "const pkg = require(dir + '/x');\nfunction load() {\n  return pkg;\n}\n", 'unusable'],
  ['an include beside a conditional one', 'a.c', C, [6, 8], '#include <string.h>\n\nint size(char *s) {\n  return strlen(s);\n}\n', C.replace('h>\n', 'h>\n#include <string.h>\n').replace('return 0', 'return strlen(s)')],
  ['an unindented use for an inner module', 'a.rs', RUST, [4, 6], 'use std::mem;\n\n    fn size() -> u8 {\n        mem::take(1)\n    }\n', 'unusable'],
  ['an indented use for an inner module', 'a.rs', RUST, [4, 6], '    use std::mem;\n    fn size() -> u8 {\n        0\n    }\n', RUST.replace('    fn', '    use std::mem;\n    fn')],
])('%s lands as written, or is refused', async (_, path, text, range, body, expected) => {
  expect(await rewritten(body, { path, text, ranges: [range] })).toBe(expected);
});

test('a dedented SEARCH never indents the inside of a new string', async () => {
  expect(await applied(edit('shop.py', 'return total\n', 'return """a\nb"""\n'))).toBe('unusable');
});

// prettier-ignore
test.each([
  ['a.js', 'class A {\n  // One.\n  one() {\n    return 1;\n  }\n\n  two() {\n    return 2;\n  }\n}\n', 'one() {\n  return 9;\n}\n'],
  ['A.java', 'package p;\n\nclass A {\n    int f(int a) {\n        return 2;\n    }\n\n    int f() {\n        return 1;\n    }\n}\n', 'int f() {\n    return 9;\n}\n'],
  ['a.go', 'package p\n\nfunc (a A) N() int {\n\treturn 2\n}\n\nfunc (b B) N() int {\n\treturn 1\n}\n', 'func (b B) N() int {\n\treturn 9\n}\n'],
  ['a.rs', 'struct A;\n\nimpl A {\n    fn one(&self) -> u8 {\n        1\n    }\n    fn two() {}\n}\n', 'impl A {\n    fn one(&self) -> u8 {\n        9\n    }\n}\n'],
  ['a.php', '<?php\n\nfunction one() {\n    return 1;\n}\n\nfunction two() {\n    return 2;\n}\n', 'function one() {\n    return 9;\n}\n'],
  ['a.rb', 'class A\n  def one\n    1\n  end\n\n  def two\n    2\n  end\nend\n', '  def one\n    9\n  end\n'],
  ['gcd.py', 'def gcd(a):\n    return 1\n\n\n"""\nGreatest\nCommon\nDivisor\nof two\n"""\n', 'def gcd(a):\n    return 9\n'],
])('one definition replaces its namesake in %s', async (path, text, body) => {
  expect(await rewritten(body, { path, text, ranges: null })).toBe(text.replace('1', '9'));
});

describe('a block that lacks some definitions', () => {
  const define = (name, value) => `def ${name}():\n    return ${value}\n`;
  const file = (...definitions) => definitions.join('\n\n');
  const [a, b, c, changed] = [define('one', 1), define('two', 2), define('six', 6), define('one', 9)];

  // prettier-ignore
  test.each([
    ['and changes all that it has leaves them', file(a, b, c), changed, '', file(changed, b, c)],
    ['but repeats another is a rewrite', file(a, b, c), file(changed, c), '', file(changed, c)],
    ['and drops their last use is unclear', file(define('one', 'two()'), b), changed, '', 'unusable'],
    ['which the instruction names is unclear', file(a, b), changed, 'Fix one, und two muss weg', 'unusable'],
    ['and may have renamed one is unclear', file(a, b), file(changed, c), '', 'unusable'],
    ['and may be an echo is unclear', file(a, b, c), a, 'Fix one', 'unusable'],
    ['and still calls them leaves them', file(a, b), define('one', 'two()'), 'Use two', file(define('one', 'two()'), b)],
  ])('%s', async (_, text, body, instruction, expected) => {
    expect(await rewritten(body, { text, ranges: null, instruction })).toBe(expected);
  });

  test('which another file gains is a rewrite', async () => {
    expect(await applied(whole('shop.py', changed) + whole('b.py', b), { text: file(a, b), ranges: null })).toBe(
      changed,
    );
  });
});

test('one block may answer for two parts', async () => {
  const close = '    def close(self):\n        return 0\n';
  const ranges = [
    [6, 7],
    [13, 14],
  ];
  expect(await rewritten(`    def open(self):\n        return os.sep\n\n${close}`, { ranges })).toBe(
    TEXT.replace('os.name', 'os.sep').replace('None', '0'),
  );
});

test('an edit applies within the part, though its lines occur outside too', async () => {
  const text = `${TEXT}\n    def other(self, count):\n        total = count * 2\n`;
  const reply = edit('shop.py', '        total = count * 2\n', '        total = count * 3\n');
  expect(await applied(reply, { text })).toBe(text.replace('2', '3'));
});

test.each([
  ['edits hidden text', edit('shop.py', '        return None\n', '        return 1\n')],
  ['rewrites hidden text', whole('shop.py', CHANGED.replace('None', '1'))],
  ['inserts among hidden lines', diff('shop.py', '@@ -6,0 +7 @@\n+        pass\n')],
  ['replaces hidden text', '*** Replace Text: shop.py "None" -> "1"'],
  ['deletes the file', '*** Delete File: shop.py\n'],
  ['gives a method two texts', whole('shop.py', NEW) + whole('shop.py', PART.replace('return total', 'return 0'))],
])('a reply that %s is refused', async (_, reply) => {
  expect(await applied(reply)).toBe('unusable');
});

test.each([
  ['"* 2" -> "* 3"', CHANGED],
  ['"2\\n        return total" -> "3\\n        return total"', CHANGED],
  ['"* 2" -> "$& \\"x\\""', TEXT.replace('* 2', () => '$& "x"')],
  ['"* 2" -> "* 3"\n*** Replace Text: shop.py "= count" -> "= 1"', CHANGED.replace('= count', '= 1')],
  ['"total" -> "sum"', 'unusable'],
  ['"* 2" -> 3', 'unusable'],
  ['"* 2" -> "* 3"\n*** Frobnicate Symbol: shop.py::price', 'unusable'],
])('Replace Text with %s', async (texts, expected) => {
  expect(await applied(`*** Replace Text: shop.py ${texts}\n`)).toBe(expected);
});

test('a part follows its text, and the lines that its body gains', () => {
  expect(followRanges(TEXT, `# one\n# two\n${TEXT}`, [[9, 11]])).toEqual([[11, 13]]);
  expect(followRanges(TEXT, TEXT.replace('import os\n', ''), [[9, 11]])).toEqual([[8, 10]]);
  expect(followRanges(TEXT, `${HEAD}${PART}        log()\n${TAIL}`, [[9, 11]])).toEqual([[9, 12]]);
  expect(followRanges(TEXT, `${HEAD}${PART}    rate = 1\n${TAIL}`, [[9, 11]])).toEqual([[9, 11]]);
});

test('a few lines from the middle count only if both ends are known and none is dropped', async () => {
  const steps = Array.from({ length: 12 }, (_, at) => `    step(${at})\n`);
  const options = { text: `def walk():\n${steps.join('')}`, ranges: [[1, 13]] };
  expect(await rewritten(`${steps[4]}    leap()\n${steps[6]}`, options)).toBe(
    options.text.replace('step(5)', 'leap()'),
  );
  expect(await rewritten(`${steps[4]}    leap()\n${steps[7]}`, options)).toBe('unusable');
});
