// RefactorBench: refactorings across nine real Python repositories. Its tests inspect the files, and are hidden.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { linesOf, succeed, type Environment } from '../../bench/support/execute';
import { Repository } from '../../bench/support/workspace';
import type { Changes, Task, TaskSet } from '../task';
import { passes, shuffled } from './support';

const TUNING = ['flask', 'requests', 'ansible', 'django'].map((name) => `${name}_refactor`);

async function importRepository(folder: string, env: Environment): Promise<Repository> {
  const repository = await Repository.create(undefined, env);
  cpSync(folder, repository.cwd, { recursive: true, verbatimSymlinks: true });
  await repository.git('add', '--all', '--force');
  await repository.git('commit', '--quiet', '--message=Start');
  return repository;
}

async function reset(repository: Repository): Promise<void> {
  await repository.git('reset', '--quiet', '--hard');
  await repository.git('clean', '--quiet', '-fdx');
}

async function layOut(repository: Repository, changes: Changes): Promise<void> {
  await reset(repository);
  for (const [path, text] of Object.entries(changes)) {
    const file = join(repository.cwd, path);
    mkdirSync(dirname(file), { recursive: true });
    if (text === null) rmSync(file);
    else writeFileSync(file, text);
  }
}

/** A test names its files from a folder just below the root. */
async function isSolved(repository: Repository, test: string, changes: Changes): Promise<boolean> {
  await layOut(repository, { ...changes, 'hidden/test.py': readFileSync(test, 'utf8') });
  return passes('python3 -B test.py', join(repository.cwd, 'hidden'), repository.env);
}

/** The imports and global names that the changes leave unresolved. A fault that only moves to another file is not new. */
async function brokenReferences(repository: Repository, changes: Changes): Promise<string[]> {
  const faultsWith = async (laid: Changes): Promise<string[]> => {
    await layOut(repository, laid);
    const script = join(__dirname, 'broken_references.py');
    return linesOf((await succeed(['python3', '-B', script, ...Object.keys(changes)], repository)).stdout);
  };
  const withoutPath = (fault: string): string => fault.replace(/^.*?: /, '');
  const known = new Set((await faultsWith({})).map(withoutPath));
  return (await faultsWith(changes)).filter((fault) => !known.has(withoutPath(fault)));
}

export const refactorBench: TaskSet = {
  source: 'microsoft/RefactorBench',
  terms: { rounds: 40, maxTokens: 1024, seconds: 300 },
  load(clone) {
    // The repositories are large, so the tasks of one share it.
    const imported = new Map<string, Promise<Repository>>();
    const mapping = readFileSync(join(clone, 'scripts', 'base_mapping.py'), 'utf8');
    const tasks = Array.from(
      mapping.matchAll(/['"]\.\.\/(tests\/.+?)['"]: *['"]\.\.\/(.+?)['"]/g),
      ([, test = '', problem = '']): Task => {
        const project = basename(dirname(test));
        return {
          name: `${project.replace('_refactor', '')}/${basename(problem).replace(/(-task)?\.txt$/, '')}`,
          half: TUNING.includes(project) ? 'tune' : 'held-out',
          instruction: readFileSync(join(clone, problem), 'utf8').trim(),
          paths: [],
          finds: true,
          async prepare(env) {
            const importing = imported.get(project) ?? importRepository(join(clone, 'repositories', project), env);
            imported.set(project, importing);
            const repository = await importing;
            await reset(repository);
            for (const branch of await repository.branches()) await repository.git('branch', '--quiet', '-D', branch);
            return {
              repository,
              isSolved: (changes) => isSolved(repository, join(clone, test), changes),
              findDamage: (changes) => brokenReferences(repository, changes),
            };
          },
        };
      },
    );
    return shuffled(tasks);
  },
};
