// HumanEvalFix, in JavaScript and in Python: one function with a bug, and its failing tests.
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Files } from '../../bench/support/workspace';
import type { TaskSet } from '../task';
import { readJsonLines, shuffledAndSplit, smallWorkspace } from './support';

const row = z.object({
  task_id: z.string(),
  prompt: z.string(),
  buggy_solution: z.string(),
  canonical_solution: z.string(),
  entry_point: z.string(),
  test: z.string(),
});

type Row = z.infer<typeof row>;

interface Layout {
  source: Files;
  tests: Files;
  check: string;
}

const needsNoPackage = (task: Row): boolean => !task.canonical_solution.includes('require(');

/** The set's own `console.assert` fails no process, so each becomes a test of node's runner. */
const testFile = (names: string, test: string): string => `const assert = require('node:assert');
const { test } = require('node:test');
const { ${names} } = require('../src/solution');

let count = 0;
console.assert = (holds) => {
  const error = new assert.AssertionError({ message: 'assertion failed', stackStartFn: console.assert });
  test(\`assertion \${++count}\`, () => assert(holds, error));
};

${test}`;

function inJavaScript(task: Row): Layout {
  const code = task.prompt + task.buggy_solution;
  const defined = Array.from(code.matchAll(/^(?:const|function) (\w+)/gm), ([, name]) => name);
  // One task misspells its entry point.
  const entry = code.includes(task.entry_point) ? [task.entry_point] : [];
  const names = [...new Set([...entry, ...defined])].join(', ');
  return {
    source: { 'src/solution.js': `${code.trim()}\n\nmodule.exports = { ${names} };\n` },
    tests: { 'test/solution.test.js': testFile(names, task.test) },
    check: 'node --test test/solution.test.js',
  };
}

/** The set's test ends with a call of `check`, which becomes the body of a test for pytest. */
const inPython = ({ prompt, buggy_solution: body, test }: Row): Layout => ({
  source: { 'solution.py': `${(prompt + body).trim()}\n` },
  tests: {
    'test_solution.py': `from solution import *\n${test.replace(/^check\(/m, 'def test_solution():\n    $&')}\n`,
  },
  check: 'python3 -m pytest -q test_solution.py',
});

const humanEvalFix = (language: string, layOut: (task: Row) => Layout): TaskSet => ({
  source: 'bigcode-project/octopack',
  terms: { rounds: 100, maxTokens: 1024, seconds: 180 },
  load: (clone) =>
    shuffledAndSplit(
      readJsonLines(join(clone, 'evaluation/create/humaneval-x/data', language, 'data/humanevalpack.jsonl'), row)
        .filter(needsNoPackage)
        .map((task) => {
          const { source, tests, check } = layOut(task);
          const prepare = smallWorkspace({ ...source, ...tests }, tests, check);
          return { name: task.task_id, paths: Object.keys(source), finds: true, check, prepare };
        }),
    ),
});

export const humanEvalFixJs = humanEvalFix('js', inJavaScript);
export const humanEvalFixPython: TaskSet = { ...humanEvalFix('python', inPython), modules: ['pytest'] };
