import { syntaxGate } from '../../src/flows/evaluate/syntax';
import { syntax } from './real-syntax';

/** Each file has a gap, `%`, which is empty before the change. */
const FILES = {
  'a.py': 'def f(a):\n    b = a\n%    return b\n',
  'top.py': 'import a\n%',
  'a.js': 'function f(a) {\n  let b = a;\n%  return b;\n}\n',
  'top.ts': 'const a = 1;\n%',
  'a.tsx': 'const a = (\n  <p>\n%  </p>\n);\n',
  'a.h': '%',
  'a.cpp': 'int n;\n%',
  'a.c': 'void f(int *p) {\n  int lt = 1;\n%  g(p);\n}\n',
  'a.rs': 'use a::b;\n%',
  'a.go': 'package a\nfunc f() {\n%}\n',
  'A.java': 'class A {\n  void f(Object o) {\n%    g();\n  }\n}\n',
  'A.cs': 'class A {\n  void F() {\n%    G();\n  }\n}\n',
  'a.kt': '/**\n * ```\n * f(1)\n * ```\n */\nfun f(a: Int) {\n%  g()\n}\n',
  'a.rb': 'def f(a)\n%  a\nend\n',
  'a.lua': 'function f(a)\n%  return a\nend\n',
  'a.sh': 'set -e\n%',
  'a.php': '<?php\n$a = 1;\n%',
  'page.php': '<?php $a = 1; ?>\n%',
  'a.vue': '<script>\nlet a;\n%</script>\n',
  'template.vue': '<template>\n%</template>\n<script>\nlet a;\n</script>\n',
  'end.vue': '<script>\nlet a;\n</script>\n%',
  'style.svelte': '<p>a</p>\n<style>\n%</style>\n',
  'a.swift': 'func f(a: Int) {\n%}\n',
  'a.dart': 'void f() {\n%}\n',
  'a.scala': 'object A {\n%}\n',
  'a.sql': 'SELECT 1;\n%',
  'a.css': 'a { color: #fff; }\n%',
  'a.ex': 'defmodule A do\n%end\n',
  'a.m': 'a = 1;\n%',
  'a.xslt': '<xsl:template>\n%</xsl:template>\n',
  'two.py': 'print "a"\n\n\n%',
  'a.pl': 'use strict;\n%',
  'a.md': 'Title\n\n%',
  'a.yaml': 'a: 1\n%',
  'templates/a.yaml': 'a: {{ .Values.a }}\n{{- if .b }}\nb: 1\n{{- end }}\n%',
  'a.json': '{\n%  "a": 1\n}\n',
  'old.ts': 'export type * from "a";\n\nfunction f() {\n%  g();\n}\n',
};

async function judge(path, before, after, instruction = '') {
  return syntaxGate({ syntax }, { instruction, diffs: [{ path, before, after }] });
}
const fill = (path, text) => FILES[path].replace('%', () => text);
const add = (path, lines) => judge(path, fill(path, '') || undefined, fill(path, `${lines}\n`));

test.each([
  ['a.tsx', '    Don\'t miss our Q&A & more\n    Terms apply to all of you\n    <a href="/a?b=1&c=2">a</a>'],
  ['a.tsx', '    Tom & Jerry'],
  ['a.tsx', '    a &lt; b\n    <code>\n      c\n    </code>'],
  ['top.ts', 'export type * from "a";'],
  ['top.ts', 'export type * as b from "a";\nimport defer * as c from "c";'],
  ['top.ts', 'const b = await f<typeof import("x")>();'],
  ['top.ts', 'interface B<in out T> {\n  a: T;\n}'],
  ['top.ts', 'const b = `\n<content>\n&lt;\n</content>\n`;'],
  ['a.h', '#ifdef __cplusplus\nextern "C" {\n#endif\nint f(void);\n#ifdef __cplusplus\n}\n#endif'],
  ['top.ts', 'type B = {\n  <T>(a: T): [T, C<T>]\n  <T>(): [T]\n}'],
  ['a.scala', '  val `a b` = """c""""'],
  ['a.m', "b = a';"],
  ['a.xslt', '  <h2>a</h2>'],
  ['two.py', 'print "b"'],
  ['a.pl', '$a =~ s/</&lt;/g;'],
  ['a.cpp', 'void f(const Module * = nullptr);'],
  ['a.sh', 'cat >a <<\\EOF ||\nb\nEOF\ndie c'],
  ['a.cpp', 'void f(Options o = {});'],
  ['a.cpp', 'class A {\n  Q_OBJECT\n  int n;\n};'],
  ['a.c', '  struct a *b = container_of(p, struct a, n);'],
  ['a.c', '  list_for_each(p, q)\n    h(p);\n  p = &lt;'],
  ['a.c', '#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n  }'],
  ['a.rs', 'unsafe extern "C" {\n    pub safe fn f(a: &\'static str);\n}'],
  ['a.go', '\tp := new(42)'],
  ['A.java', '    if (o instanceof Shape.Box(int w)) {\n      h(w);\n    }'],
  ['top.py', 'class A[T = int]:\n    pass'],
  ['top.py', 'lazy import json'],
  ['top.py', 'b = {**c for c in a}'],
  ['top.py', '"""\n```python\na\n```\n"""'],
  ['A.cs', '    var a = b\n#if C\n      && c\n#endif\n      && d;'],
  ['template.vue', '  <a-b :c="d > 1" />\n  <div>{{ a <b }}<br></div>'],
  ['a.kt', '  when (a) {\n    is Int if a > 1 -> g()\n  }'],
  ['a.rb', '  b = (1..a).end\n  c = <<~TEXT\n```\n</content>\n  TEXT'],
  ['a.sh', 'cat <<EOF\n```\n<content>\nEOF\ncase $1 in\n  a) b ;;\nesac'],
  ['page.php', '<p>a &lt; b</p>\n<div>\n</div>'],
  ['template.vue', '  <p>a &amp; b :)</p>'],
  ['a.swift', '  // Don\'t (\n  print("\\(a > 0 ? "(" : "")", #"\\{"#)'],
  ['a.dart', "  print('${a['(']} [' + r'\\');"],
  ['a.scala', '  val a = (\'(\', \'b, """{\n""")'],
  ['a.sql', "-- a) it's\nSELECT ':)', 'C:\\', 'it''s (', '&lt;';"],
  ['a.css', 'b::after { content: "}"; background: url(//a.b/c); } /* { */'],
  ['a.ex', '  def f(a), do: a =~ ~r/[(]/ # )'],
  ['a.md', '1) One :)\n```js\na &lt; b\n```\n<details>\n</details>'],
  ['a.yaml', '{{- if .Values.b }}\nb: {{ .Values.b | quote }}\n{{- end }}'],
  ['a.yaml', 'b: |\n  ```\n  c\n  ```'],
  ['templates/a.yaml', 'c: {{ include "c" . }}-d'],
  ['old.ts', '  h();'],
])('%s may gain %j', async (path, lines) => {
  expect((await add(path, lines)).findings).toEqual([]);
});

test.each([
  ['a.js', '  if (a) {\n    h();', 3, '"{" is never closed'],
  ['a.js', "  h('a);", 3, 'never closed'],
  ['a.js', '  h({\n    a: 1\n    b: 2,\n  });', 4, '"," is missing'],
  ['a.js', '  b = ;', 3, 'operand'],
  ['a.js', 'Here is the updated code:', 3, 'prose'],
  ['a.js', '  ...', 3, 'ellipsis'],
  ['top.ts', 'area(): number {\n  return 1;\n}', 2, 'no longer parses'],
  ['A.java', '    int n = 1', 3, '";" is missing'],
  ['A.cs', '    if (a) {', 3, 'never closed'],
  ['a.c', '  int n = 1', 3, '";" is missing'],
  ['a.py', '    if a\n        b = 1', 3, '":" is missing'],
  ['a.py', '    if a && b:\n        b = 1', 3, 'another language'],
  ['a.py', '      b = 1', 3, 'no longer parses'],
  ['a.py', '    def g(c, log=bool = False):\n        pass', 3, 'no longer parses'],
  ['a.py', '    try:\nb += 1\n    except A:\n        pass', expect.any(Number), 'no longer parses'],
  ['a.py', '    try:\n        b = 1', 3, 'no longer parses'],
  ['a.rb', '  if a\n    b', 2, '"end" is missing'],
  ['a.rb', '  end', 4, 'no longer parses'],
  ['a.lua', '  if a then\n    b()', 2, '"end" is missing'],
  ['a.sh', 'if a; then\n  b', 2, '"fi" is missing'],
  ['a.sh', 'fi', 2, 'no longer parses'],
  ['template.vue', '  <div v-if="a > b">', 2, '<div> is never closed'],
  ['a.go', '\ta = = 1', 3, 'operand'],
  ['a.vue', 'if (a) {', 3, 'never closed'],
  ['style.svelte', 'p { color: red;', 3, 'never closed'],
  ['a.swift', '  if a > 0 {\n    g()', 2, 'never closed'],
  ['a.sql', 'SELECT count(a));', 2, 'closes nothing'],
  ['a.css', 'b {\n  color: #000;', 2, 'never closed'],
  ['old.ts', '  if (a) {', 4, 'never closed'],
  ['old.ts', '  h(1 2);', 4, '"," is missing'],
])('%s with %j is refused at line %i, unless a check passes', async (path, lines, line, words) => {
  expect((await add(path, lines)).findings).toEqual([
    { path, line, tentative: true, message: expect.stringContaining(words) },
  ]);
});

test.each([
  ['a.sh', 'echo a```', 'fence'],
  ['a.sh', '```sh\necho a\n```', 'fence'],
  ['a.sh', 'a &amp;&amp; b', 'entity'],
  ['a.sh', '<|im_end|>', 'chat template'],
  ['a.js', '  b = a &lt; b;', 'entity'],
  ['a.js', '```js\nb = 1;\n```', 'fence'],
  ['a.js', '<code>\n  b = 1;\n</code>', 'tag'],
  ['a.py', '+    h(b)', 'plus sign'],
  ['a.rb', ':start_line:2\n-------', 'line hint'],
  ['a.php', '$b = $a &gt; 1;', 'entity'],
  ['page.php', '```', 'fence'],
  ['end.vue', '</content>', 'tag'],
  ['end.vue', '```', 'fence'],
  ['a.sql', '<updated_code>\nSELECT 2;\n</updated_code>', 'tag'],
  ['a.sql', 'SELECT a &lt;&gt; 2;', 'entity'],
  ['a.sql', '2 | SELECT 2;\n3 | SELECT 3;', 'line numbers'],
  ['top.py', 'b = 1  # One.```', 'fence'],
  ['a.pl', '$b = $a &lt; 1;', 'entity'],
  ['a.pl', '</content>', 'tag'],
  ['a.kt', '  h()```', 'fence'],
  ['a.css', 'b {}```', 'fence'],
  ['a.css', 'b {}</content>', 'tag'],
  ['a.swift', '@@ -1,2 +1,3 @@', 'marker'],
  ['a.yaml', 'b: c```', 'fence'],
  ['a.md', '</content>', 'tag'],
  ['a.yaml', 'b: [1', 'no longer parses'],
  ['a.json', '  "b": 2', 'comma expected'],
])('%s with %j is refused whatever a check says', async (path, lines, words) => {
  const { findings } = await add(path, lines);
  expect(findings.map(({ message, tentative }) => [message, Boolean(tentative)])).toEqual([
    [expect.stringContaining(words), false],
  ]);
});

test.each([
  ['a.go', '\tp := new(42)', 3],
  ['a.pl', 'if ($a) {', 2],
  ['templates/a.yaml', 'c: {{ .c }', 5],
])('%s with %j gets a doubt', async (path, lines, line) => {
  expect(await add(path, lines)).toMatchObject({ findings: [], doubts: [{ path, line }] });
});

test('a BOM, CRLF and a missing last newline move no line', async () => {
  const save = (text) => `\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`;
  const lines = '  if a > 0 {';
  expect(await judge('a.swift', save(fill('a.swift', '')), save(fill('a.swift', `${lines}\n`)))).toEqual(
    await add('a.swift', lines),
  );
});

test('a file that is too large to parse says so, and its brackets are checked', async () => {
  const before = `${'a(1);'.padEnd(99)}\n`.repeat(21_000);
  const doubts = [{ line: 21_001, message: expect.stringContaining('too large') }];
  expect(await judge('a.js', before, `${before}b();\n`)).toMatchObject({ findings: [], doubts });
  expect(await judge('a.js', before, `${before}b(;\n`)).toMatchObject({ findings: [{ line: 21_001 }] });
});

test('a text is parsed once for all readers, and many at once get their own trees', async () => {
  const rootId = () => syntax.readTree('once.py', 'once = 1\n', (root) => root.tree);
  expect((await rootId()) === (await rootId())).toBe(true);
  const texts = Array.from({ length: 80 }, (_, index) => `a = ${index}\n`);
  expect(await Promise.all(texts.map((text) => syntax.readTree('a.py', text, (root) => root.text)))).toEqual(texts);
});
