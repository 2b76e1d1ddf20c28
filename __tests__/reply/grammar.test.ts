import { grammarFor } from '../../src/core/generate/grammar';
import { grammarPattern } from '../helpers/gbnf';
import { applyReply } from './outcome';

const FILE = { path: 'src/a.js', text: 'const a = 1;\n', readOnly: false };

const patternOf = (format, file = FILE) => grammarPattern(grammarFor(format, '```', [file]));

describe.each([
  ['short', 'File: src/a.js\n```diff\n@@\n-const a = 1;\n+const a = 2;\n```'],
  ['whole', 'File: src/a.js\n```js\nconst a = 2;\n```'],
  ['edit', 'File: src/a.js\n```js\n<<<<<<< SEARCH\nconst a = 1;\n=======\nconst a = 2;\n>>>>>>> REPLACE\n```'],
  ['lines', '# src/a.js\n```json\n[\n"const a = 2;"\n]\n```'],
  ['diff', '```diff\n--- a/src/a.js\n+++ b/src/a.js\n@@ -1 +1 @@\n-const a = 1;\n+const a = 2;\n```'],
])('the grammar for %s', (format, block) => {
  const pattern = patternOf(format);

  test.each([
    ['a block alone', ''],
    ['a caveat', '\n\nI could not see who reads `a` in src/a.js.\n'],
  ])('allows %s, which gives the change', async (_, after) => {
    expect(block + after).toMatch(pattern);
    expect(await applyReply(block + after, new Map([[FILE.path, FILE.text]]))).toMatchObject({
      kind: 'changes',
      changes: [{ path: FILE.path, text: 'const a = 2;\n' }],
    });
  });

  test.each([
    ['a remark alone', 'I changed one line.'],
    ['an opening remark', `Here it is.\n${block}`],
    ['an open block', block.slice(0, -3)],
    ['a block with no name', `${block}\nAlso add this.\n\`\`\`js\nb();\n\`\`\``],
    ['an announcement with nothing after it', `${block}\nAnd the test:`],
  ])('forbids %s', async (_, reply) => {
    expect(reply).not.toMatch(pattern);
  });
});

describe('the grammar for short replies', () => {
  const text = 'import "a"\nhidden\nopen\nsame\none\nsame\n\ttwo\\b\n';
  const pattern = patternOf('short', { path: 'a.go', text, readOnly: false, ranges: [[3, 7]], imports: [[1, 1]] });

  test.each([
    ['a shown line', '-one\n+1\n', true],
    ['a shown import', ' import "a"\n+import "b"\n', true],
    ['a line that occurs twice, with the one after it', '-same\n \ttwo\\b\n', true],
    ['a line that occurs twice, alone', '-same\n', false],
    ['a misquoted line', '-ones\n', false],
    ['a hidden line', '-hidden\n', false],
    ['lines that are no neighbours', '-open\n-one\n', false],
    ['added lines with no place', '+new\n', false],
  ])('whether it allows %s', (_, hunk, allowed) => {
    expect(pattern.test(`File: a.go\n\`\`\`diff\n@@\n${hunk}\`\`\``)).toBe(allowed);
  });
});

test.each([
  ['+        deeper()', true],
  ['+     * in a comment', true],
  ['+', true],
  ['+     one_too_many()', false],
  ['+!    signed_twice()', false],
])('where the file is indented by fours, whether the grammar allows %j is %s', (added, allowed) => {
  const pattern = patternOf('short', { path: 'a.py', text: 'def a():\n    b()\n', readOnly: false });
  expect(pattern.test(`File: a.py\n\`\`\`diff\n@@\n     b()\n${added}\n\`\`\``)).toBe(allowed);
});

test.each([
  ['copied below its header', '-def a():\n+def b():\n     """One.\n', false],
  ['removed with its function', '-def a():\n-    """One.\n-    """\n-    c()\n', true],
  ['changed in a hunk of its own', '-def a():\n+def b():\n@@\n-    """One.\n+    """Two.\n', true],
])('whether a long docstring may be %s', (_, hunks, allowed) => {
  const text = 'def a():\n    """One.\n    """\n    c()\n';
  const pattern = patternOf('short', { path: 'a.py', text, readOnly: false });
  expect(pattern.test(`File: a.py\n\`\`\`diff\n@@\n${hunks}\`\`\``)).toBe(allowed);
});

test.each([
  ['the first of its block', '-        b()\n+    e()\n', false],
  ['the first of its block', '-        b()\n+        e()\n', true],
  ['the first of its block', '-        b()\n+            e()\n', true],
  ['in the middle of its block', '-        c()\n+    e()\n', false],
  ['the last of its block', '-        d()\n+    d()\n', true],
  ['removed with its header', '-    for x in y:\n-        # Note.\n-        b()\n+    b()\n', true],
])('whether a line that is %s may be replaced as in %j', (_, hunk, allowed) => {
  const text = 'def a():\n    for x in y:\n        # Note.\n        b()\n        c()\n\n        d()\n';
  const pattern = patternOf('short', { path: 'a.py', text, readOnly: false });
  expect(pattern.test(`File: a.py\n\`\`\`diff\n@@\n${hunk}\`\`\``)).toBe(allowed);
});
