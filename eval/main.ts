// npm run eval: runs the attempts that the results file lacks, and prints the table.
import { succeed, type Environment } from '../bench/support/execute';
import { runTool } from '../bench/support/tool';
import { cleanEnvironment } from '../bench/support/workspace';
import { attempt } from './attempt';
import { contendersNamed } from './contenders';
import { evidenceTable } from './evidence';
import { HELP, type Options, readOptions } from './options';
import { appendResult, isSameEntry, readResults, report } from './results';
import { serverFrom } from './server';
import { PACKAGE_TASKS } from './tasks';
import { verify } from './tasks/verify';

/** The language servers that the user has installed are a part of what is measured. */
const environment = (): Environment => ({
  ...cleanEnvironment(),
  ...(process.env.XDG_CACHE_HOME && { XDG_CACHE_HOME: process.env.XDG_CACHE_HOME }),
});

async function runMissing({ set, tasks, contenders, terms, modules, results, aider }: Options): Promise<void> {
  const chosen = contendersNamed(contenders, { ...terms, aider });
  const server = await serverFrom(process.env);
  // One home for all, as a user has: aider's first start in a new one is slower.
  const env = environment();
  for (const name of modules) await succeed(['python3', '-c', `import ${name}`], { cwd: '.', env });
  const done = readResults(results);
  for (const [name, contender] of chosen) {
    for (const task of tasks) {
      const entry = { task: task.name, half: task.half, set, contender: name, model: server.model, terms };
      if (done.some((result) => isSameEntry(result, entry))) continue;
      const outcome = await attempt(task, contender, { server, terms, env });
      appendResult(results, { ...entry, ...outcome });
      const { verdict, exchanges, seconds } = outcome;
      console.error(`${name} ${task.name}: ${verdict}, ${exchanges.length} requests, ${seconds.toFixed(0)} s`);
    }
  }
}

runTool(async () => {
  const options = readOptions();
  if (options.mode === 'help') return console.log(HELP);
  const isChosen = (name: string): boolean => options.tasks.some((task) => task.name === name);
  if (options.mode === 'verify') return console.log(await verify(PACKAGE_TASKS.filter(({ name }) => isChosen(name))));
  if (options.mode === 'run') await runMissing(options);
  const results = readResults(options.results).filter(({ task }) => options.reportsAll || isChosen(task));
  if (results.length === 0) throw new Error(`${options.results} has no results for these tasks`);
  console.log(
    options.mode === 'evidence' ? await evidenceTable(options.tasks, results, environment()) : report(results),
  );
});
