// QuixBugs: forty Python programs with one faulty line each, and their failing tests.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Files } from '../../bench/support/workspace';
import type { TaskSet } from '../task';
import { shuffledAndSplit, smallWorkspace } from './support';

const SHARED = ['conftest.py', 'python_testcases/load_testdata.py', 'python_testcases/node.py'];

export const quixBugs: TaskSet = {
  source: 'jkoppel/QuixBugs',
  terms: { rounds: 100, maxTokens: 1024, seconds: 180 },
  modules: ['pytest'],
  load(clone) {
    const read = (paths: readonly string[]): Files =>
      Object.fromEntries(
        paths
          .filter((path) => existsSync(join(clone, path)))
          .map((path) => [path, readFileSync(join(clone, path), 'utf8')]),
      );
    const names = readdirSync(join(clone, 'python_testcases')).flatMap(
      (file) => /^test_(.+)\.py$/.exec(file)?.[1] ?? [],
    );
    return shuffledAndSplit(
      names.map((name) => {
        const testFile = `python_testcases/test_${name}.py`;
        const tests = read([...SHARED, testFile, `json_testcases/${name}.json`]);
        const check = `python3 -m pytest -q ${testFile}`;
        const paths = [`python_programs/${name}.py`];
        const files = { ...tests, ...read(paths) };
        return { name, paths, finds: true, check, prepare: smallWorkspace(files, tests, check) };
      }),
    );
  },
};
