import { splitLines, textAt } from '../../src/core/text/lines';
import { allDefinitions, definitionAround, definitionsNamed } from '../../src/core/syntax/definitions';
import { syntax } from './real-syntax';

/** Each source, and its definitions as NAME@FIRST-LAST. */
const SOURCES = {
  'a.py': [
    '#!/usr/bin/env python\nLIMIT = 3\n\n# Why.\n@cached\nclass A:\n    size: int = 1\n\n    def f(self):\n        x = 1\n        def inner(): pass\n\n# Next.\ntry:\n    def g(): pass\nexcept E:\n    def g(): pass\n',
    'LIMIT@2-2 A@4-11 A.size@7-7 A.f@9-11 A.f.inner@11-11 g@15-15 g@17-17',
  ],
  'a.js': [
    "const fs = require('fs');\n/** Doc. */\nexport const f = () => {\n  const x = 1;\n};\nexports.g = function () {};\nX.prototype.h = function () {};\nmodule.exports = {\n  i() {},\n};\nclass A {\n  get v() {}\n  set v(x) {}\n}\n",
    'f@2-5 g@6-6 X.h@7-7 exports@8-10 exports.i@9-9 A@11-14 A.v@12-13',
  ],
  'wrapped.js': ['(function () {\n  function f() {}\n  if (x) {\n    function g() {}\n  }\n})();\n', 'f@2-2 g@4-4'],
  'a.test.js': ["describe('sums', () => {\n  it('adds', () => {});\n});\n", 'sums@1-3 sums.adds@2-2'],
  'a.ts': [
    'export function f(a: 1): 1;\nexport function f(a) {}\nclass A {\n  @bound\n  m() {}\n}\nnamespace N {\n  export type T = 1;\n}\n',
    'f@1-2 A@3-6 A.m@4-5 N@7-9 N.T@8-8',
  ],
  'a.tsx': ['export const View = () => <p>é</p>;\nexport default function Page() {}\n', 'View@1-1 Page@2-2'],
  'a.go': [
    'package a\n\n// A is it.\ntype A[T any] struct{}\n\n// F does.\nfunc (a *A[T]) F() {}\nconst (\n\tX = 1\n)\n',
    'A@3-4 A.F@6-7 X@9-9',
  ],
  'a.rs': [
    '//! Crate.\n/// Doc.\n#[derive(Debug)]\nstruct A;\nimpl<T> Show for a::A<T> {\n    fn show() {}\n}\nmod tests {\n    #[test]\n    fn t() {}\n}\n',
    'A@2-4 A@5-7 A.show@6-6 tests@8-11 tests.t@9-10',
  ],
  'A.java': [
    'class A {\n  int n;\n  /** Doc. */\n  @Override\n  void f() {}\n  void f(int x) {}\n  enum E { X; void g() {} }\n}\n',
    'A@1-8 A.n@2-2 A.f@3-6 A.E@7-7 A.E.X@7-7 A.E.g@7-7',
  ],
  'a.c': [
    '#define N 1\ntypedef struct { int a; } t;\n#ifdef X\n/* Doc. */\nstatic char *\nf(void) {}\n#endif\n',
    'N@1-1 t@2-2 f@4-6',
  ],
  'a.cpp': [
    'namespace a {\ntemplate <class T>\nclass B {\n  int f();\n};\n}\ntemplate <class T>\nint &a::B<T>::f() {}\n',
    'a@1-6 a.B@2-5 a.B.f@4-4 a.B.f@7-8',
  ],
  'A.hs': [
    'module A where\n\n-- | Doc.\nf :: Int -> Int\nf 0 = 1\n\nf n = n\n{-# INLINE f #-}\n\n(<+>) :: a\na <+> b = a\ninstance Show T where\n  show _ = ""\n\n-- | Data.\ndata T = T\n',
    'f@3-8 <+>@10-11 T@12-13 T.show@13-13 T@15-16',
  ],
  'A.cs': [
    'using System;\nnamespace N.M {\n  /// Doc.\n  [Old]\n  class A {\n    int n = 1;\n    int P { get; }\n    void F() {}\n    void F(int x) {}\n    int this[int i] => 1;\n    public static A operator +(A a) => a;\n  }\n}\n',
    'N.M@2-13 N.M.A@3-12 N.M.A.n@6-6 N.M.A.P@7-7 N.M.A.F@8-9 N.M.A.this@10-10 N.M.A.operator+@11-11',
  ],
  'a.rb': [
    "require 'b'\nclass A::B < C\n  # Doc.\n  def self.f; end\n  MAX = 1\n  private def g?\n  end\n  class << self\n    def h; end\n  end\nend\ndescribe B do\n  it 'adds' do\n  end\nend\n",
    'A.B@2-11 A.B.f@3-4 A.B.MAX@5-5 A.B.g?@6-7 A.B.h@9-9 B@12-15 B.adds@13-14',
  ],
  Rakefile: ['task build: :clean do\nend\n', 'build@1-2'],
  'a.php': [
    '<?php\nnamespace N;\nuse B\\C;\n/** Doc. */\n#[Old]\nclass A {\n  const X = 1;\n  private $n;\n  function f() {}\n}\nfunction g() {}\n',
    'A@4-10 A.X@7-7 A.n@8-8 A.f@9-9 g@11-11',
  ],
  'A.kt': [
    'import b.C\n\n/** Doc. */\nclass A(val x: Int) {\n  val n = 1\n  fun f() {}\n  fun f(x: Int) {}\n  companion object {\n    fun of() = A(1)\n  }\n}\nfun String.g() = 1\n',
    'A@3-11 A.n@5-5 A.f@6-7 A.of@9-9 String.g@12-12',
  ],
  'bin/deploy': [
    '#!/usr/bin/env bash\nexport N=1\n# Doc.\nf() {\n  local x=1\n}\nfunction g { :; }\n',
    'N@2-2 f@3-6 g@7-7',
  ],
  'a.lua': [
    "local b = require('b')\nlocal M = {}\n--- Doc.\nfunction M:f()\n  local x = 1\nend\nM.g = function() end\nlocal function h() end\nreturn M\n",
    'M@2-2 M.f@3-6 M.g@7-7 h@8-8',
  ],
  'A.vue': [
    '<template>\n  <p>{{ é }}</p>\n</template>\n<!-- <script>no(</script> -->\n<script setup lang="ts" generic="T extends A<B>">\nfunction f(a: T): void {}\n</script>\n',
    'f@6-6',
  ],
  'A.svelte': [
    '<script module>const n = 1</script>\n<script>\n  function f() {}\n</script>\n{#if n}a{/if}\n',
    'n@1-1 f@3-3',
  ],
};

const spelt = (found) => found.map(({ name, range }) => `${name}@${range.join('-')}`).join(' ');
const AS_SAVED = {
  plain: (text) => text,
  'BOM, CRLF and no last newline': (text) => `\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`,
};

describe.each(Object.entries(AS_SAVED))('%s', (_, save) => {
  test.each(Object.entries(SOURCES))('the definitions of %s', async (path, [text, expected]) => {
    const outline = await syntax.outline(path, save(text));
    expect(spelt(allDefinitions(outline))).toBe(expected);
    expect(outline.errors).toEqual([]);
  });
});

test.each([
  ['a.py', 'f', 'A.f@9-11'],
  ['a.py', 'g', 'g@15-15 g@17-17'],
  ['a.py', 'B.f', ''],
  ['a.js', 'X.prototype.h', 'X.h@7-7'],
  ['a.rs', 'A', 'A@2-4'],
  ['a.rs', 'A::show', 'A.show@6-6'],
  ['a.rb', 'B#g?', 'A.B.g?@6-7'],
  ['a.lua', 'M:f', 'M.f@3-6'],
  ['a.php', 'A::$n', 'A.n@8-8'],
  ['a.cpp', 'B.f', 'a.B.f@7-8'],
])('in %s, %s names "%s"', async (path, name, expected) => {
  expect(spelt(definitionsNamed(await syntax.outline(path, SOURCES[path][0]), name))).toBe(expected);
});

test('a bare name means the top level before a member', async () => {
  const outline = await syntax.outline('a.py', 'class A:\n    def größe(self): "😀"\ndef größe(): pass\n\nprint(1)\n');
  expect(spelt(definitionsNamed(outline, 'größe'))).toBe('größe@3-3');
  expect([1, 2, 5].map((line) => definitionAround(outline, line)?.name)).toEqual(['A', 'A.größe', undefined]);
});

test('imports and comments, with docstrings among them', async () => {
  const text = '"""Doc."""\nfrom a import (\n  b)\ndef f():\n    """More\n    doc."""\n    import c  # Late.\n';
  const { imports, comments } = await syntax.outline('a.py', text);
  const textsOf = (ranges) => ranges.map((range) => textAt(splitLines(text), range).trim());
  expect(textsOf(imports)).toEqual(['from a import (\n  b)']);
  expect(textsOf(comments)).toEqual(['"""Doc."""', '"""More\n    doc."""', 'import c  # Late.']);
});

test.each([
  ['an empty block', 'x = 1\ndef f():\n    # Later.\ny = 2\n', 2],
  ['a body that is not indented', 'class A:\n    def f(self):\n    x = 1\n', 2],
  ['a line indented too far', 'def f():\n    a = 1\n      b = 2\n', 3],
  ['a dedent to no outer level', 'def f():\n    a = 1\n  b = 2\n', 3],
  ['tabs among spaces', 'def f():\n        a = 1\n\tb = 2\n', 3],
  ['an indented top level', 'a = 1\n  b = 2\n', 2],
  ['a decorator out of line', 'class A:\n    @x\n      def f(self): pass\n', 3],
  ['a stray else', 'for a in b:\n    c()\nd()\nelse:\n    e()\n', 4],
  ['a try with no handler', 'try:\n    a()\nb()\n', 1],
  ['return outside a function', 'def f():\n    a()\nreturn 1\n', 3],
  ['break outside a loop', 'while a:\n    def f():\n        break\n', 3],
  ['Python 2', 'print "a"\n', 1],
])('Python with %s has an error', async (_, text, line) => {
  const { errors } = await syntax.outline('a.py', text);
  expect(errors.filter(([first, last]) => first <= line && line <= last)).not.toEqual([]);
});

test('odd but valid Python has none', async () => {
  const text = 'if a: b(); c()\nelse: d()\ndef f(a,\n  b):\n# Low.\n\tx = 1; \\\n y = 2\n\treturn (\n1)\n';
  expect((await syntax.outline('a.py', text)).errors).toEqual([]);
});

test('a broken file keeps the definitions that can be read', async () => {
  const outline = await syntax.outline('a.js', 'function f() {}\nfunction g() { return (1; }\n');
  expect(outline.errors).toEqual([[2, 2]]);
  expect(spelt(definitionsNamed(outline, 'f'))).toBe('f@1-1');
});

test.each([
  ['another language', 'a.swift', 'func f() {}\n'],
  ['a huge file', 'a.js', 'a;\n'.repeat(700_000)],
  ['nesting deeper than the stack', 'a.js', `${'{'.repeat(20_000)}${'}'.repeat(20_000)}`],
])('%s has no outline', async (_, path, text) => {
  expect(await syntax.outline(path, text)).toBeUndefined();
});

test.each([
  ['A.cs', 'using System;\nnamespace N {\n  using B;\n}\n', '1,3'],
  ['Gemfile', "require 'a'\nx.load 'b'\n", '1'],
  ['a.php', "<?php\nuse A\\B;\nrequire_once 'c';\n", '2,3'],
  ['a.kt', 'package a\nimport b.C\n', '2'],
  ['a.sh', 'set -e\n. ./a.sh\n', '2'],
  ['a.lua', "local a = require('a')\nrequire 'b'\nrequire('c').setup()\n", '1,2'],
  ['a.vue', '<script lang="ts">\nimport type { A } from "a";\n</script>\n', '2'],
])('the imports of %s', async (path, text, lines) => {
  expect((await syntax.outline(path, text)).imports.map(([first]) => first).join()).toBe(lines);
});
