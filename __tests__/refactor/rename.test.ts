import { listReferences } from '../../src/flows/refactor/list-references';
import { effectsOver, lines, refactor, refusal, symbol } from './refactor';

const rename = (files, typed, newName = 'toll') => refactor(files, { kind: 'renameSymbol', ...symbol(typed), newName });

/** `«a»` must become the new name, and `«a|b»` must become `b`. All else must stay. */
const unmarked = (files, replace) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text.replace(/«(.*?)(?:\|(.*?))?»/g, replace)]),
  );

const CASES = {
  'Python: a shadowed name, an alias, a namespace and __all__': [
    'rate.py::fee',
    {
      'rate.py': lines(
        "__all__ = ['«fee»', 'other']",
        'def «fee»(x):',
        '    return «fee»(x - 1) if x else 0',
        'def other(fee):',
        '    return fee + other(fee=1)',
        'y = [fee for fee in ()]',
        'z = f"{«fee»(1)}"',
      ),
      'a.py': lines(
        'from rate import «fee» as cost',
        'import rate as r',
        'fee = cost(1) + r.«fee»(2)',
        'r.«fee» = None',
      ),
      'b.py': lines('from rate import *', '«fee»(1)'),
      'c.py': lines('def fee(): pass', 'fee()'),
    },
  ],
  'Python: re-exports, patches, entry points and quoted annotations': [
    'Fee',
    {
      'pkg/__init__.py': lines('from .rate import «Fee» as «Fee»', '__all__ = [', '    "«Fee»",', ']'),
      'pkg/rate.py': lines('class «Fee»:', '    def copy(self) -> "list[«Fee»]": ...'),
      'pkg/user.py': lines('try:', '    from .rate import «Fee»', 'except ImportError:', '    «Fee» = None'),
      'tests/test_a.py': lines(
        'import pkg',
        'from unittest import mock',
        'mock.patch("pkg.user.«Fee»")',
        'mock.patch("pkg.rate.«Fee».copy")',
        'mock.patch.object(pkg, "«Fee»")',
        'pkg.«Fee»()',
      ),
      'pyproject.toml': 'run = "pkg.rate:«Fee»"\n',
      'README.md': 'Use `«Fee»`.\n',
    },
  ],
  'Python: a method with overrides and a namesake': [
    'a.py::Road.fee',
    {
      'a.py': lines(
        'class Road:',
        '    def «fee»(self): return 1',
        '    def total(self): return self.«fee»()',
        'class Bridge(Road):',
        '    def «fee»(self): return super().«fee»()',
        'class Bank:',
        '    def fee(self): return self.fee',
        'def use(road: Road):',
        '    bank = Bank()',
        '    return road.«fee»() + bank.fee() + Bridge().«fee»()',
      ),
    },
  ],
  "Python: a data class's field": [
    'Road.fee',
    {
      'a.py': lines(
        'from dataclasses import dataclass',
        '@dataclass',
        'class Road:',
        '    «fee»: int',
        'def f(fee): return Road(«fee»=fee).«fee»',
        'f(fee=1)',
      ),
    },
  ],
  'TypeScript: shorthand, aliases, re-exports and namespaces': [
    'fee',
    {
      'rate.ts': lines(
        'export function «fee»() {}',
        'export const all = { «fee|fee: toll» };',
        'all.fee();',
        'const f = (fee: number) => ({ fee });',
      ),
      'index.ts': lines("export { «fee» } from './rate.js';", "export { «fee» as cost } from './rate';"),
      'star.ts': "export * from './index';\n",
      'a.ts': lines(
        "import { «fee», cost } from './star';",
        "import * as rate from './rate';",
        'type T = typeof «fee»;',
        '«fee»(cost, rate.«fee», rate["«fee»"]);',
        "jest.spyOn(rate, '«fee»');",
      ),
      'b.ts': lines(
        'async function f() {',
        "  const { «fee|toll: fee» } = await import('./rate');",
        "  const m = await import('./rate');",
        '  return fee(m.«fee»);',
        '}',
      ),
    },
  ],
  'CommonJS, through the entry of the package': [
    'fee',
    {
      'package.json': '{"name": "rates", "main": "lib/rate.js"}',
      'lib/rate.js': lines('function «fee»() {}', 'module.exports = { «fee» };'),
      'lib/rate.d.ts': 'export function «fee»(): void;\n',
      'test/a.js': lines(
        "const { «fee» } = require('..');",
        "const { «fee»: cost } = require('../lib/rate');",
        "const rate = require('rates');",
        "«fee»(rate.«fee», require('../lib/rate').«fee», { «fee|fee: toll» });",
      ),
    },
  ],
  'one of two nested functions': [
    'a.py::b.fee',
    { 'a.py': lines('def a():', '    def fee(): pass', 'def b():', '    def «fee»(): pass', '    return «fee»') },
  ],
  'a default export, where it is imported under its own name': [
    'Fee',
    {
      'a.tsx': 'export default function «Fee»() {}\n',
      'b.tsx': "import «Fee» from './a';\n<«Fee»></«Fee»>;\n",
      'c.tsx': "import Cost from './a';\n",
    },
  ],
  'Go: a method with its interface': [
    'T.Fee',
    {
      'a.go': lines(
        'package m',
        'type I interface{ «Fee»() }',
        'type T struct{}',
        'func (t T) «Fee»() {}',
        'func f(i I) { i.«Fee»() }',
      ),
    },
    'Toll',
  ],
  'CRLF, a BOM and letters beyond ASCII': [
    'fee',
    {
      'a.py': '\ufeffdef «fee»():\r\n    return "é😀", «fee»\r\nfeeé = 1\n«fee»()',
    },
  ],
  Go: [
    'rate/rate.go::Fee',
    {
      'go.mod': 'module example.com/m\n',
      'rate/rate.go': lines(
        'package rate',
        '// «Fee» is due.',
        'func «Fee»() int { return 1 }',
        'type T struct{ Fee int }',
        'var t = T{Fee: «Fee»()}.Fee',
      ),
      'main.go': lines('package main', 'import "example.com/m/rate"', 'func main() { Fee := rate.«Fee»(); _ = Fee }'),
    },
    'Toll',
  ],
  'C: a prototype, a macro and a static namesake': [
    'rate.c::fee',
    {
      'rate.h': lines('int «fee»(int);', '#define TWICE(x) (2 * «fee»(x))'),
      'rate.c': lines('#include "rate.h"', 'int «fee»(int x) { return x; }'),
      'main.c': lines('#include "rate.h"', 'int main(void) { return «fee»(1); }'),
      'other.c': lines('static int fee(void) { return 0; }', 'int other(void) { return fee(); }'),
    },
  ],
  'C: a macro that the build sets': [
    'FEE',
    { 'a.h': lines('#ifndef «FEE»', '#define «FEE» 1', '#endif'), Makefile: 'CFLAGS = -D«FEE»=2\n' },
  ],
  'Java: a method beside a field of its name': [
    'Road.fee',
    {
      'p/Road.java': lines('package p;', 'public class Road { int fee; public int «fee»() { return fee; } }'),
      'p/Bridge.java': lines(
        'package p;',
        'class Bridge extends Road { @Override public int «fee»() { return super.«fee»() + this.fee; } }',
      ),
    },
  ],
  Rust: [
    'fee',
    {
      'Cargo.toml': '',
      'src/rate.rs': 'pub fn «fee»() {}\n',
      'src/main.rs': lines(
        'mod rate;',
        'use crate::rate::«fee»;',
        'fn main() { «fee»(); rate::«fee»(); println!("{:?}", «fee»()); }',
      ),
    },
  ],
  Ruby: [
    'fee',
    {
      'a.rb': lines('class Road', '  def «fee»; 1; end', '  alias_method :cost, :«fee»', 'end'),
      'b.rb': 'Road.new.«fee»\n',
    },
  ],
  PHP: ['fee', { 'a.php': '<?php function «fee»($fee) { return $fee; }\n', 'b.php': '<?php «fee»(1);\n' }],
  'C#': [
    'Fee',
    { 'A.cs': 'class Road { public static int «Fee»() => 1; }\n', 'B.cs': 'class B { int F() => Road.«Fee»(); }\n' },
  ],
  Kotlin: [
    'fee',
    { 'p/A.kt': 'package p\nfun «fee»() = 1\n', 'q/B.kt': 'package q\nimport p.«fee»\nval x = «fee»()\n' },
  ],
  Lua: [
    'fee',
    {
      'rate.lua': 'local M = {}\nfunction M.«fee»() end\nreturn M\n',
      'a.lua': 'local rate = require("rate")\nrate.«fee»()\n',
    },
  ],
  Shell: ['fee', { 'a.sh': '«fee»() { echo "$fee"; }\n', 'b.sh': '. ./a.sh\n«fee»\n' }],
  Haskell: [
    'fee',
    {
      'Rate.hs': 'module Rate («fee») where\n«fee» :: Int\n«fee» = 1\n',
      'Main.hs': 'import Rate («fee»)\nmain = print «fee»\n',
    },
  ],
};

test.each(Object.entries(CASES))('%s', async (_, [typed, marked, newName = 'toll']) => {
  const [before, after] = [unmarked(marked, '$1'), unmarked(marked, (all, old, fresh) => fresh ?? newName)];
  const { changed, doubts } = await rename(before, typed, newName);
  expect({ ...before, ...changed }).toEqual(after);
  expect(doubts).toEqual([]);
});

test('a Java class takes its constructor and its file with it', async () => {
  const files = {
    'p/Fee.java': 'package p;\npublic class Fee { public Fee() {} }\n',
    'q/A.java': 'package q;\nimport p.Fee;\nclass A { Fee a = new p.Fee(); }\n',
  };
  expect((await rename(files, 'Fee', 'Toll')).changed).toEqual({
    'p/Fee.java': null,
    'p/Toll.java': 'package p;\npublic class Toll { public Toll() {} }\n',
    'q/A.java': 'package q;\nimport p.Toll;\nclass A { Toll a = new p.Toll(); }\n',
  });
});

test('a mention that is not sure is a doubt, and a changelog keeps its history', async () => {
  const files = {
    'a.py': lines('def late_fee(): pass', '# late_fee is cheap', 'handlers = {"late_fee": 1}'),
    'CHANGELOG.md': '# 1.0\n\nAdded `late_fee`.\n',
    '.github/workflows/a.yml': 'run: a:late_fee\n',
  };
  expect(await rename(files, 'late_fee')).toEqual({
    changed: { 'a.py': lines('def toll(): pass', '# toll is cheap', 'handlers = {"late_fee": 1}') },
    doubts: ['.github/workflows/a.yml:1', 'CHANGELOG.md:3', 'a.py:3'],
  });
});

const ROADS = lines(
  'class Road:',
  '    def fee(self): pass',
  'class Bank:',
  '    def fee(self): pass',
  'def use(x): x.fee()',
);

test.each([
  ['several definitions', { 'a.py': ROADS }, 'fee', 'toll', refusal('usage', /a\.py::Road\.fee\na\.py::Bank\.fee/)],
  ["a use that may be a namesake's", { 'a.py': ROADS }, 'Road.fee', 'toll', refusal('reply', /a\.py:5: def use/)],
  [
    "a use that may be a library's",
    { 'a.py': 'class A:\n    def get(self): pass\ndef f(x): x.get()\n' },
    'get',
    'toll',
    refusal('reply', /a\.py:3/),
  ],
  [
    "a library's method",
    { 'a.py': 'import json\nclass A(json.JSONEncoder):\n    def default(self, o): pass\n' },
    'default',
    'toll',
    refusal('reply', /JSONEncoder/),
  ],
  [
    'a name that is put together',
    { 'a.py': 'class A:\n    def on_fee(self, x): getattr(self, f"on_{x}")\n' },
    'on_fee',
    'toll',
    refusal('reply', /a\.py:2: a name that starts with on_/),
  ],
  [
    'a fixture that a parameter asks for',
    { 'a.py': '@pytest.fixture\ndef fee(): pass\ndef test(fee): pass\n' },
    'fee',
    'toll',
    refusal('reply', /a\.py:3: this parameter/),
  ],
  [
    "a library's field",
    { 'a.py': 'import lib\nclass A(lib.View):\n    template = 1\n' },
    'template',
    'toll',
    refusal('reply', /member of View/),
  ],
  ['a name beside it', { 'a.py': 'fee = 1\ntoll = 2\n' }, 'fee', 'toll', refusal('usage', /taken, at a\.py:2/)],
  [
    'a local that would hide it',
    { 'a.py': 'fee = 1\n', 'b.py': 'from a import fee\ndef f(toll): return fee\n' },
    'fee',
    'toll',
    refusal('usage', /taken, at b\.py:2/),
  ],
  [
    'a built-in that it would hide',
    { 'a.py': 'fee = 1\nlen([])\n' },
    'fee',
    'len',
    refusal('usage', /taken, at a\.py:2/),
  ],
  ['a keyword', { 'a.js': 'let fee;\n' }, 'fee', 'class', refusal('usage', /keyword/)],
  ['no identifier', { 'a.js': 'let fee;\n' }, 'fee', 'a-b', refusal('usage', /not an identifier/)],
  ['no definition', { 'a.js': 'let fee;\n' }, 'a.js::fees', 'toll', refusal('usage', /does not define fees/)],
])('it refuses %s', (_, files, typed, newName, error) =>
  expect(rename(files, typed, newName)).rejects.toMatchObject(error),
);

test('references follow aliases, and leave out comments and locals', async () => {
  const files = {
    'a.js': lines('export default function fee() {} // fee', 'const f = (fee) => fee;'),
    'b.js': lines("import cost from './a';", '"é", cost();'),
  };
  const { references } = await listReferences(effectsOver(files), { name: 'fee' });
  expect(references.map(({ path, line, column, kind }) => `${path}:${line}:${column} ${kind}`)).toEqual([
    'a.js:1:25 definition',
    'b.js:1:8 use',
    'b.js:2:7 use',
  ]);
});
