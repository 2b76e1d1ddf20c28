import { join } from 'node:path';
import { doubtsOfPass } from '../../src/core/check/judge';
import { failedTests } from '../../src/core/check/result';
import { invocationFor } from '../../src/core/check/runners';
import { TestReader } from '../../src/core/check/test-output';
import { PROJECT, repository } from '../helpers/sandbox';
import { MODES, pythonWith, verifierOf } from './support';

const PYTHON = pythonWith('pytest');
const PYTHON_TESTS = `import unittest
class Shop(unittest.TestCase):
    def test_good(self): pass
    def test_bad(self): self.assertEqual(1, 2)
    @unittest.skip("no")
    def test_later(self): pass
`;
const JS_TESTS = `test('good', () => {});\ntest('bad (really)', () => { throw new Error('no'); });\ntest.skip('later', () => {});\n`;
const JEST = JSON.stringify({ scripts: { test: `jest --runInBand` }, jest: { transform: {} } });
const PATH = `${join(PROJECT, 'node_modules/.bin')}:${process.env.PATH}`;

describe.each([
  ['pytest', PYTHON ? test : test.skip, `${PYTHON} -m pytest -q`, { 'test_shop.py': PYTHON_TESTS }, 'test_bad', 4],
  ['unittest', PYTHON ? test : test.skip, `${PYTHON} -m unittest`, { 'test_shop.py': PYTHON_TESTS }, 'test_bad', 4],
  ['jest', test, 'npm test', { 'shop.test.js': JS_TESTS, 'package.json': JEST }, 'bad (really)', 2],
  ['node', test, 'node --test', { 'shop.test.js': `const test = require('node:test');${JS_TESTS}` }, 'bad (really)', 2],
])('%s', (runner, available, command, files, name, line) => {
  available('gives its tests and the place of the failure, and can run the failing test alone', async () => {
    const { check } = await verifierOf(repository(files), MODES[0], { env: { PATH } });
    const whole = await check(command);
    expect(whole).toMatchObject({ command, passed: false, tests: { passed: 1, failed: 1, skipped: 1 } });
    expect(failedTests(whole)).toMatchObject([{ runner, name }]);
    expect(whole.diagnostics).toContainEqual(expect.objectContaining({ path: Object.keys(files)[0], line }));
    expect(whole.output).not.toMatch(/git-agent-|"Action"/);
    const quick = await check(command, {}, { only: failedTests(whole) });
    expect(quick).toMatchObject({ narrowed: true, tests: { passed: 0, failed: 1 } });
  });
});

function resultsOf(output) {
  const reader = new TestReader();
  for (const line of output.split('\n')) reader.add(`${line}\n`);
  return reader.results();
}

test.each([
  ['Tests:       1 failed, 2 skipped, 3 passed, 6 total', [3, 1, 2]],
  ['      Tests  1 failed | 3 passed | 2 skipped (6)', [3, 1, 2]],
  ['  3 passing (4ms)\n  2 pending\n  1 failing', [3, 1, 2]],
  ['ℹ tests 6\nℹ pass 3\nℹ fail 1\nℹ skipped 2', [3, 1, 2]],
  ['==== 1 failed, 3 passed, 2 skipped, 9 deselected, 4 warnings in 0.12s ====', [3, 1, 2]],
  ['Ran 6 tests in 0.1s\n\nFAILED (errors=1, skipped=1, expected failures=1)', [3, 1, 2]],
  ['FAIL: t (a.B.t) (n=1)\nFAIL: t (a.B.t) (n=2)\nRan 6 tests in 0.1s\nFAILED (failures=2, skipped=2)', [3, 1, 2]],
  ['[ERROR] Tests run: 6, Failures: 0, Errors: 1, Skipped: 2', [3, 1, 2]],
  [
    'test result: ok. 2 passed; 0 failed; 2 ignored; 0 measured\ntest result: FAILED. 1 passed; 1 failed; 0 ignored;',
    [3, 1, 2],
  ],
])('counts the tests of %j', (output, counts) => {
  const { passed, failed, skipped } = resultsOf(output);
  expect([passed, failed, skipped]).toEqual(counts);
});

test.each([
  ['Ran 0 tests in 0.000s\n\nOK', true],
  ['2 skipped in 0.01s', true],
  ['# tests 0\n# pass 0\n# fail 0', true],
  ['No tests found, exiting with code 0', true],
  ['?   \tshop\t[no test files]', true],
  ['[INFO] No tests to run.', true],
  ['?   \tshop/cmd\t[no test files]\nok  \tshop\t0.002s', false],
  ['All checks passed!', false],
])('a pass with %j is doubted: %s', (output, isDoubted) => {
  const doubts = doubtsOfPass({ passed: true, tests: resultsOf(output) });
  expect(doubts).toEqual(isDoubted ? ['the check passed, but it ran no test'] : []);
});

test.each([
  ['npm test', 'vitest run', 'npm test -- --reporter=default --reporter=json --outputFile.json=/o/vitest.json'],
  ['tsc && npx jest src', '', 'tsc && npx jest src --json --outputFile=/o/jest.json'],
  ['npm test', 'jest && eslint .', 'npm test'],
  ['cd web && npm test', 'jest', 'cd web && npm test'],
  ['npx jest | tee log', '', 'npx jest | tee log'],
  ['echo jest', '', 'echo jest'],
  ["sh -c 'true; jest'", '', "sh -c 'true; jest'"],
])('%s with the script %j runs as %s', (command, script, expected) => {
  expect(invocationFor(command, { folder: '/o', scripts: { test: script } }).command).toBe(expected);
});

test("go's events give its tests, and the output that a person would have seen", () => {
  const reader = new TestReader();
  const events = [
    { Action: 'output', Test: 'TestBad', Output: '=== RUN   TestBad\n' },
    { Action: 'output', Test: 'TestBad', Output: '    shop_test.go:4: no\n' },
    { Action: 'fail', Test: 'TestBad/case_1' },
    { Action: 'pass', Test: 'TestGood' },
    { Action: 'fail' },
  ];
  const lines = events.map((event) => reader.add(JSON.stringify({ Time: 'now', Package: 'shop', ...event })));
  expect([lines.join(''), reader.results()]).toMatchObject(['    shop_test.go:4: no\n', { passed: 1, failed: 1 }]);
  const request = { folder: '/o', scripts: {}, only: failedTests({ tests: reader.results() }) };
  expect(invocationFor('go test ./...', request).command).toBe("go test -json -run '^(TestBad)$' ./...");
});

test("Maven's reports count, but not those of an earlier run", async () => {
  const report = (name) =>
    `<testsuite><testcase name="${name}" classname="shop.CartTest"><failure message="a &lt; b"/></testcase><testcase name="good" classname="shop.CartTest"/></testsuite>`;
  const folder = 'api/target/surefire-reports';
  const repo = repository({ 'api/pom.xml': '', 'new.xml': report('bad'), [`${folder}/TEST-old.xml`]: report('old') });
  const { check } = await verifierOf(repo, 'off');
  const result = await check(`cat new.xml > ${folder}/TEST-new.xml; false`);
  expect(result.tests).toMatchObject({ passed: 1, failed: 1 });
  const request = { folder: '/o', scripts: {}, only: failedTests(result) };
  expect(invocationFor('mvn -q test', request).command).toContain("mvn -q test '-Dtest=shop.CartTest#bad'");
});
