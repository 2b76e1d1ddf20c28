import { runTool } from '../bench/support/tool';
import { cleanEnvironment } from '../bench/support/workspace';
import { attempt } from './attempt';
import { contendersNamed } from './contenders';
import { HELP, type Options, readOptions } from './options';
import { appendResult, isSameEntry, readResults, report } from './results';
import { serverFrom } from './server';
import { verify } from './verify';

async function runMissing({ tasks, contenders, terms, results, aider }: Options): Promise<void> {
  const chosen = contendersNamed(contenders, { rounds: terms.rounds, aider });
  const server = await serverFrom(process.env);
  // One home for all, as a user has: aider's first start in a new one is slower.
  const env = cleanEnvironment();
  const done = readResults(results);
  for (const [name, contender] of chosen) {
    for (const task of tasks) {
      const entry = { task: task.name, half: task.half, kind: task.kind, contender: name, model: server.model, terms };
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
  if (options.mode === 'verify') return console.log(await verify(options.tasks));
  if (options.mode === 'run') await runMissing(options);
  const results = readResults(options.results).filter(({ task }) => options.tasks.some(({ name }) => name === task));
  if (results.length === 0) throw new Error(`${options.results} has no results for these tasks`);
  console.log(report(results));
});
