// HumanEvalFix in JavaScript: one function with a bug, and its failing tests.
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { TaskSet } from '../task';
import { readJsonLines, shuffledAndSplit, smallWorkspace } from './support';

const DATA = 'evaluation/create/humaneval-x/data/js/data/humanevalpack.jsonl';
const CHECK = 'node --test test/solution.test.js';

const row = z.object({
  task_id: z.string(),
  prompt: z.string(),
  buggy_solution: z.string(),
  canonical_solution: z.string(),
  entry_point: z.string(),
  test: z.string(),
});

const needsNoPackage = (task: z.infer<typeof row>): boolean => !task.canonical_solution.includes('require(');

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

export const humanEvalFix: TaskSet = {
  source: 'bigcode-project/octopack',
  terms: { rounds: 100, maxTokens: 1024, seconds: 180 },
  load: (clone) =>
    shuffledAndSplit(
      readJsonLines(join(clone, DATA), row)
        .filter(needsNoPackage)
        .map((task) => {
          const code = task.prompt + task.buggy_solution;
          const defined = Array.from(code.matchAll(/^(?:const|function) (\w+)/gm), ([, name]) => name);
          // One task misspells its entry point.
          const entry = code.includes(task.entry_point) ? [task.entry_point] : [];
          const names = [...new Set([...entry, ...defined])].join(', ');
          const tests = { 'test/solution.test.js': testFile(names, task.test) };
          const files = { ...tests, 'src/solution.js': `${code.trim()}\n\nmodule.exports = { ${names} };\n` };
          return {
            name: task.task_id,
            paths: [],
            finds: true,
            check: CHECK,
            prepare: smallWorkspace(files, tests, CHECK),
          };
        }),
    ),
};
