import { type Environment, execute, failureOf } from '../bench/support/execute';
import { type Files, Repository } from '../bench/support/workspace';
import { checkerFor } from './checker';
import type { Contender } from './contenders';
import type { Exchange } from './exchange';
import { recordingProxy, type Terms } from './proxy';
import type { Server } from './server';
import type { Task } from './task';

export interface Attempt {
  solved: boolean;
  /** Replies after which the contender ran the check on changed files. */
  usable: number;
  seconds: number;
  exchanges: Exchange[];
  /** What the check said of the final files, if it failed. */
  failure: string;
  files: Files;
  /** What the contender printed. */
  output: string;
}

/** Gives one task to one contender in a new repository, and judges what it leaves without taking its word. */
export async function attempt(
  task: Task,
  contender: Contender,
  { server, terms, env }: { server: Server; terms: Terms; env: Environment },
): Promise<Attempt> {
  const checker = await checkerFor(task, { ...env, ...contender.env });
  const repository = await Repository.create({ ...task.readOnly, ...task.editable }, checker.env);
  const proxy = await recordingProxy(server, terms);
  const command = contender.command(task, proxy.url, server.model);
  const outcome = await execute(command, repository);
  const exchanges = await proxy.finish();
  if (exchanges.length === 0 || !contender.exitCodes.includes(outcome.code ?? -1)) throw failureOf(command, outcome);

  const usable = checker.changesSeen();
  const files: Files = {};
  for (const path of Object.keys(task.editable)) files[path] = await contender.result(repository, path);
  const { code, stdout } = await checker.judge(files);
  return {
    solved: code === 0,
    usable,
    seconds: outcome.seconds,
    exchanges,
    failure: stdout.trim(),
    files,
    output: outcome.stdout + outcome.stderr,
  };
}
