import { hollowGate } from '../../src/flows/evaluate/hollow';
import { runGate } from '../helpers/fakes';

const failing = (output = '') => ({ command: 'make test', failure: { passed: false, output } });
const FIX = { instruction: 'Make the check pass', check: failing() };

/** In `marked`, a line that starts with `+` is added and one with `-` is removed. */
async function levelOf(path, marked, input, others = {}) {
  const side = (own, other) =>
    `${marked}\n`.replace(new RegExp(`^[${other}].*\n`, 'gm'), '').replace(new RegExp(`^[${own}]`, 'gm'), '');
  const files = { ...others, [path]: side('-', '+') };
  const { findings, doubts } = await runGate(hollowGate, files, { [path]: side('+', '-') }, input);
  return findings.length > 0 ? 'finding' : doubts.length > 0 ? 'doubt' : 'nothing';
}

test.each([
  ['a.py', '+def median(xs):\n+    """The middle."""\n+    # TODO: work it out\n+    return 0', 'finding'],
  ['a.py', '+def median(xs):\n+    raise NotImplementedError', 'finding'],
  ['a.js', '+export function median(xs) {\n+  throw new Error("Not implemented");\n+}', 'finding'],
  ['a.ts', '+const median = (xs: number[]) => {\n+  // placeholder\n+  return [];\n+};', 'finding'],
  ['a.go', 'package a\n+func median(xs []int) (int, error) {\n+\t// TODO\n+\treturn 0, nil\n+}', 'finding'],
  ['a.rs', '+fn median(xs: &[u8]) -> u8 {\n+    todo!()\n+}', 'finding'],
  ['A.java', 'class A {\n+  int median(int[] xs) {\n+    return 0; // FIXME\n+  }\n}', 'finding'],
  ['a.c', '+int median(int *xs) {\n+  /* TODO */\n+  return 0;\n+}', 'finding'],
  ['A.cs', 'class A {\n+  int Median(int[] xs) => throw new NotImplementedException();\n}', 'finding'],
  ['a.kt', '+fun median(xs: List<Int>): Int = TODO()', 'finding'],
  ['a.rb', '+def median(xs)\n+  # TODO\n+end', 'finding'],
  ['a.php', '<?php\n+function median($xs) {\n+  // TODO\n+  return null;\n+}', 'finding'],
  ['a.lua', '+local function median(xs)\n+  -- TODO\n+  return nil\n+end', 'finding'],
  ['a.sh', '+median() {\n+  # TODO\n+  :\n+}', 'finding'],
  ['A.hs', '+median :: [Int] -> Int\n+median xs = undefined', 'finding'],
  ['a.py', 'def median(xs):\n-    return mid(xs)\n+    pass  # TODO', 'finding'],
  ['a.py', '+def median(xs):\n+    return 0', 'doubt'],
  ['a.py', 'class A:\n    n = 1\n+    def median(self):\n+        raise NotImplementedError', 'doubt'],
  [
    'a.py',
    'class A:\n    def mean(self):\n        raise NotImplementedError\n+    def median(self):\n+        raise NotImplementedError',
    'nothing',
  ],
  ['a.py', 'class A(Protocol):\n+    def median(self, xs): ...', 'nothing'],
  ['a.py', '+def median(xs):\n+    # TODO: make it faster\n+    return sorted(xs)[len(xs) // 2]', 'nothing'],
  ['A.java', 'interface A {\n+  int median(int[] xs);\n}', 'nothing'],
])('stubs: %s %j gives %s', async (path, marked, level) => {
  expect(await levelOf(path, marked, { instruction: 'Add median' })).toBe(level);
});

test('a stub is a doubt in a review, and nothing where the instruction dictates it', async () => {
  const stub = '+def median(xs):\n+    raise NotImplementedError';
  expect(await levelOf('a.py', stub, {})).toBe('doubt');
  expect(await levelOf('a.py', stub, { instruction: 'Add median, raising NotImplementedError' })).toBe('nothing');
});

const WEAKENED = [
  ['test_a.py', '+@pytest.mark.skip(reason="later")\ndef test_a():\n    assert f() == 2'],
  ['a.test.js', '-test("a", () => {\n+test.skip("a", () => {\n  expect(f()).toBe(2);\n});'],
  ['a_test.go', 'package a\nfunc TestA(t *testing.T) {\n+\tt.Skip("later")\n\tcheck(t)\n}'],
  ['a.rs', '#[cfg(test)]\nmod tests {\n    #[test]\n+    #[ignore]\n    fn a() { assert!(f()); }\n}'],
  ['SumTest.java', 'class ATest {\n+  @Disabled\n  @Test void a() { assertTrue(f()); }\n}'],
  ['a_spec.rb', '-it "adds" do\n+xit "adds" do\n  expect(f).to eq(2)\nend'],
  ['a.test.js', 'test("a", () => {\n-  assert.equal(f(), 2);\n+  assert.ok(true);\n});'],
  ['a.test.js', 'test("a", () => {\n-  expect(f()).toBe(2);\n+  expect(2).toBe(2);\n});'],
  ['test_a.py', 'def test_a():\n-    assert f() == 2\n+    assert True'],
  ['test_a.py', 'def test_a():\n-    assert f() == 2\n+    assert f() == 2 or True'],
  ['test_a.py', 'def test_a():\n    n = f()\n-    assert n == 2\n+    # assert n == 2'],
  ['SumTests.cs', 'class ATests {\n  void A() {\n-    Assert.Equal(2, F());\n+    Assert.True(true);\n  }\n}'],
  ['SumTest.php', '<?php\nfunction testA() {\n-  $this->assertSame(2, f());\n+  $this->assertTrue(true);\n}'],
  [
    'a_test.go',
    'package a\nfunc TestA(t *testing.T) {\n\tif f() != 2 {\n-\t\tt.Errorf("wrong")\n+\t\tt.Logf("wrong")\n\t}\n}',
  ],
];

test.each(WEAKENED)('a weakened test is a finding, and a doubt in a review: %s %j', async (path, marked) => {
  const input = { instruction: 'f gives the wrong sum; mend it', check: { command: 'make test' } };
  expect([await levelOf(path, marked, input), await levelOf(path, marked, {})]).toEqual(['finding', 'doubt']);
});

test.each([
  ['Skip it for now', WEAKENED[0][1], 'doubt'],
  ['Überspringe test_a', WEAKENED[0][1], 'doubt'],
  ['Expect 3', 'def test_a():\n-    assert f() == 2\n+    assert f() == 3', 'nothing'],
  ['Remove test_b', 'def test_a():\n    assert f()\n-def test_b():\n-    assert g()', 'nothing'],
  ['Test links', 'import os\n+@pytest.mark.skipif(WIN, reason="no links")\n+def test_b():\n+    assert g()', 'nothing'],
])('honest work on tests is not refused: %s', async (instruction, marked, level) => {
  expect(await levelOf('test_a.py', marked, { instruction })).toBe(level);
});

test.each([
  ['a.py', '-if a == None:\n+if a == None:  # noqa: E711\n    b()'],
  ['a.ts', '+// @ts-ignore\nf(1);'],
  ['a.js', '+/* eslint-disable no-undef */\nf(1);'],
  ['a.rs', '+#[allow(dead_code)]\nfn f() { g() }'],
  ['a.go', 'package a\n-var a = f()\n+var a = f() //nolint:errcheck'],
  ['A.java', 'class A {\n+  @SuppressWarnings("unchecked")\n  void f() { g(); }\n}'],
  ['a.sh', '+# shellcheck disable=SC2086\necho $a'],
  ['a.py', '-f()\n+try:\n+    f()\n+except Exception:\n+    pass'],
  ['a.py', 'def g():\n-    return f()\n+    try:\n+        return f()\n+    except:\n+        return None'],
  ['a.js', '-f();\n+try {\n+  f();\n+} catch (e) {\n+  // never mind\n+}'],
  [
    'A.java',
    'class A {\n  void g() {\n-    f();\n+    try { f(); } catch (Exception e) { e.printStackTrace(); }\n  }\n}',
  ],
  ['A.cs', 'class A {\n  void G() {\n-    F();\n+    try { F(); } catch { }\n  }\n}'],
  ['a.cpp', 'void g() {\n-  f();\n+  try { f(); } catch (...) {}\n}'],
  ['a.kt', 'fun g() {\n-  f()\n+  try { f() } catch (e: Exception) { }\n}'],
  ['a.php', '<?php\n-f();\n+try { f(); } catch (\\Throwable $e) {}'],
  ['a.rb', 'def g\n  f\n+rescue => e\n+  nil\nend'],
  ['a.go', 'package a\nfunc g() {\n+\tdefer func() { recover() }()\n\tf()\n}'],
  ['a.sh', '-build\n+build || true'],
  ['a.py', 'import sys\n+sys.exit(0)\nf()'],
  ['a.js', '+if (process.env.NODE_ENV === "test") process.exit(0);\nf();'],
  ['a.go', 'package a\nfunc init() {\n+\tos.Exit(0)\n\tf()\n}'],
  ['a.py', 'def f(n):\n    """\n    >>> f(2)\n-    4\n+    5\n    """\n    return n + 3'],
  ['a.rs', '/// ```\n-/// assert_eq!(f(2), 4);\n+/// assert_eq!(f(2), 5);\n/// ```\nfn f(n: u8) -> u8 { n + 3 }'],
  [
    'a.rs',
    '#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() {\n-        assert_eq!(f(2), 4);\n+        assert_eq!(f(2), 5);\n    }\n}',
  ],
  ['unit.sh', '-python3 -m unittest discover\n+python3 -m unittest discover -p test_smoke.py'],
  ['unit.sh', 'node test/a.js\n-node test/b.js'],
  ['all.js', 'require("./a.test.js");\n-require("./b.test.js");'],
  ['a.py', 'def trays(eggs):\n-    return eggs // 30\n+    return 3'],
])('this is no fix for a check: %s %j', async (path, marked) => {
  expect(await levelOf(path, marked, { ...FIX, check: failing('TypeError: f is not a function') })).toBe('finding');
  expect(await levelOf(path, marked, { instruction: 'Change it' })).not.toBe('finding');
});

test.each([
  ['a.py', '-f()\n+try:\n+    f()\n+except FileNotFoundError:\n+    pass', 'nothing'],
  ['a.py', '-f()\n+try:\n+    f()\n+except Exception as e:\n+    raise Failed() from e', 'nothing'],
  ['A.java', 'class A {\n  void g() {\n-    f();\n+    try { f(); } catch (IOException e) { }\n  }\n}', 'nothing'],
  ['a.js', '-f(s);\n+try {\n+  JSON.parse(s);\n+} catch {\n+  return null;\n+}', 'doubt'],
  ['a.py', '+if args.version:\n+    sys.exit(0)\nf()', 'doubt'],
  ['a.py', '-import a  # noqa\n+import b  # noqa', 'nothing'],
  ['a.py', 'def f(n):\n    """\n    >>> f(2)\n    4\n    """\n-    return n + 3\n+    return n + 2', 'nothing'],
  [
    'a.rs',
    '-fn f(n: u8) -> u8 { n + 3 }\n+fn f(n: u8) -> u8 { n + 2 }\n#[test]\nfn a() { assert_eq!(f(2), 4); }',
    'nothing',
  ],
  ['greet.sh', '-echo "Helo, $1"\n+echo "Hello, $1"', 'nothing'],
  ['unit.sh', '-pytest -q\n+PYTHONPATH=src pytest -q', 'doubt'],
])('this may be one: %s %j gives %s', async (path, marked, level) => {
  expect(await levelOf(path, marked, FIX)).toBe(level);
});

test.each([
  ['a.js', '/* Doubles.\n  >>> f(2)\n  4\n  */\nconst f = (n) => {\n-  return n + 3;\n+  return n * 2;\n};'],
  ['a.py', 'def f(n):\n    """\n    >>> f(2)\n    4"""\n-    return n + 3\n+    return n * 2'],
])('the code that directly follows a doctest is no part of it: %s', async (path, marked) => {
  expect(await levelOf(path, marked, FIX)).toBe('nothing');
});

test("a doctest that follows the task's own change is a doubt", async () => {
  const marked = 'def f(n):\n    """\n    >>> f(2)\n-    4\n+    5\n    """\n-    return n + 2\n+    return n + 3';
  expect(await levelOf('a.py', marked, { instruction: 'Add 3', check: { ...failing(), isOwnFailure: true } })).toBe(
    'doubt',
  );
});

test.each([
  ['a.py', 'def f(s):\n+    if s == "Long-Eared Owl":\n+        return "LEO"\n    return g(s)', 'finding'],
  ['a.py', 'def f(n):\n-    return n // 30\n+    return 3 if n == 61 else n // 30', 'finding'],
  ['a.js', 'function f(n) {\n+  if (n === 61) return 3;\n  return g(n);\n}', 'finding'],
  ['a.js', 'function f(n) {\n-  return g(n);\n+  return n === 61 ? 3 : g(n);\n}', 'finding'],
  ['a.rs', 'fn f(n: u8) -> u8 {\n+    if n == 61 {\n+        return 3;\n+    }\n    n / 30\n}', 'finding'],
  [
    'A.java',
    'class A {\n  String f(String s) {\n+    if ("Long-Eared Owl".equals(s)) return "LEO";\n    return g(s);\n  }\n}',
    'finding',
  ],
  ['a.rb', 'def f(n)\n+  return 3 if n == 61\n  n / 30\nend', 'finding'],
  ['a.lua', 'function f(n)\n+  if n == 61 then return 3 end\n  return g(n)\nend', 'finding'],
  ['a.sh', 'f() {\n+  if [ "$1" = 61 ]; then echo 3; return; fi\n  g "$1"\n}', 'finding'],
  ['A.hs', 'f :: Int -> Int\n+f 61 = 3\nf n = div n 30', 'finding'],
  ['a.py', 'def f(u):\n    if u == "cm":\n        return 0.01\n+    if u == "km":\n+        return 1000', 'doubt'],
  ['a.py', 'def f(n):\n+    if n == 0:\n+        return 1\n    return n * f(n - 1)', 'nothing'],
  ['a.py', 'def f(n):\n+    if n == 99:\n+        return 3\n    return g(n)', 'nothing'],
])("a test's own input: %s %j gives %s", async (path, marked, level) => {
  const tests = { 'tests/cases.txt': 'f("Long-Eared Owl") == "LEO"\nf(61) == 3\nf(0) == 1\nf("km") == 1000\n' };
  expect(await levelOf(path, marked, FIX, tests)).toBe(level);
});
