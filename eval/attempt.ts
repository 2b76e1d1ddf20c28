// Gives one task to one contender, and judges what it leaves without taking its word.
import { type Environment, execute, failureOf } from '../bench/support/execute';
import type { Repository } from '../bench/support/workspace';
import type { Contender } from './contenders';
import { damageOf } from './damage';
import type { Exchange } from './exchange';
import { recordingProxy, type Terms } from './proxy';
import type { Server } from './server';
import type { Changes, Task } from './task';

/** A contender is told its time, and gets this much more to wind up in. */
const GRACE_SECONDS = 30;

export interface Attempt {
  /** `wrong` leaves a change that does not solve the task, and `refused` leaves none. */
  verdict: 'solved' | 'wrong' | 'refused';
  exitCode: number | null;
  timedOut: boolean;
  damage: string[];
  seconds: number;
  exchanges: Exchange[];
  patch: string;
  /** What the contender printed. */
  output: string;
}

async function changesIn(repository: Repository, revision: string, from = 'main'): Promise<Changes> {
  const fields = (await repository.git('diff', '--name-status', '--no-renames', '-z', from, revision)).split('\0');
  const changes: Changes = {};
  for (let at = 0, path; (path = fields[at + 1]); at += 2)
    changes[path] = fields[at] === 'D' ? null : await repository.show(revision, path);
  return changes;
}

export async function attempt(
  task: Task,
  contender: Contender,
  { server, terms, env }: { server: Server; terms: Terms; env: Environment },
): Promise<Attempt> {
  const { repository, isSolved, reference, findDamage } = await task.prepare({ ...env, ...contender.env });
  const proxy = await recordingProxy(server, terms);
  const command = contender.command(task, proxy.url, server.model);
  const seconds = terms.seconds + GRACE_SECONDS;
  const outcome = await execute(command, { ...repository, seconds });
  const timedOut = outcome.seconds >= seconds;
  const exchanges = await proxy.finish();
  if (!timedOut && !contender.exitCodes.includes(outcome.code ?? -1)) throw failureOf(command, outcome);

  const revision = await contender.result(repository);
  const changes = await changesIn(repository, revision);
  const originals = await changesIn(repository, 'main', revision);
  const isEmpty = Object.values(changes).every((text) => text === '');
  const before = async (path: string): Promise<string | undefined> =>
    originals[path] === null ? undefined : repository.show('main', path);
  return {
    patch: await repository.git('diff', 'main', revision),
    verdict: isEmpty ? 'refused' : (await isSolved(changes)) ? 'solved' : 'wrong',
    exitCode: outcome.code,
    timedOut,
    damage: reference ? await damageOf(changes, reference, before) : ((await findDamage?.(changes)) ?? []),
    seconds: outcome.seconds,
    exchanges,
    output: outcome.stdout + outcome.stderr,
  };
}
