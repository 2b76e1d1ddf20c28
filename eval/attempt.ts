import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, execute, failureOf } from '../bench/support/execute';
import { Repository, scratch } from '../bench/support/workspace';
import { type Changes, checkerFor } from './checker';
import type { Contender } from './contenders';
import { damageOf } from './damage';
import type { Exchange } from './exchange';
import { unpack } from './packages';
import { recordingProxy, type Terms } from './proxy';
import type { Server } from './server';
import type { Task } from './task';
import { referenceOf } from './verify';

export interface Attempt {
  /** `wrong` leaves a change that does not solve the task, and `refused` leaves none. */
  verdict: 'solved' | 'wrong' | 'refused';
  timedOut: boolean;
  damage: string[];
  seconds: number;
  exchanges: Exchange[];
  patch: string;
  /** What the contender printed. */
  output: string;
}

async function changesIn(repository: Repository, revision: string): Promise<Changes> {
  const fields = (await repository.git('diff', '--name-status', '--no-renames', '-z', 'main', revision)).split('\0');
  const changes: Changes = {};
  for (let at = 0, path; (path = fields[at + 1]); at += 2)
    changes[path] = fields[at] === 'D' ? null : await repository.show(revision, path);
  return changes;
}

/** Gives one task to one contender in a new repository of one commit, and judges what it leaves without taking its word. */
export async function attempt(
  task: Task,
  contender: Contender,
  { server, terms, env }: { server: Server; terms: Terms; env: Environment },
): Promise<Attempt> {
  const checker = checkerFor(task, { ...env, ...contender.env });
  const repository = await Repository.create(undefined, checker.env);
  const [start] = [await unpack(task, scratch()), await unpack(task, repository.cwd)];
  await repository.git('add', '--all');
  await repository.git('commit', '--quiet', '--message=Start');

  const proxy = await recordingProxy(server, terms);
  const command = contender.command(task, proxy.url, server.model);
  const outcome = await execute(command, { cwd: repository.cwd, env: checker.env, seconds: terms.seconds });
  const timedOut = outcome.seconds >= terms.seconds;
  const exchanges = await proxy.finish();
  if (!timedOut && !contender.exitCodes.includes(outcome.code ?? -1)) throw failureOf(command, outcome);

  const revision = await contender.result(repository);
  const changes = await changesIn(repository, revision);
  const before = (path: string): string | undefined =>
    existsSync(join(start, path)) ? readFileSync(join(start, path), 'utf8') : undefined;
  const isEmpty = Object.values(changes).every((text) => text === '');
  return {
    verdict: isEmpty ? 'refused' : (await checker.judge(changes)).code === 0 ? 'solved' : 'wrong',
    timedOut,
    damage: await damageOf(changes, await referenceOf(task), before),
    seconds: outcome.seconds,
    exchanges,
    patch: await repository.git('diff', 'main', revision),
    output: outcome.stdout + outcome.stderr,
  };
}
