// The `state` effect: the session file.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AgentError, messageOf } from '../../core/errors';
import { EMPTY_SESSION, sessionSchema, type Session } from '../../core/session/session';
import { FORMAT_VERSION } from '../../core/session/schemas';
import type { State } from '../../effects/store';
import type { Repository } from '../git/repository';
import { acquire } from './lock';
import { parseStored, privateFolder, replaceFile } from './stored';

const LOCK_WAIT_SECONDS = 60;

export function createState({ gitDir }: Repository, name: string | undefined): State {
  if (name && !/^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,99}$/u.test(name)) {
    throw new AgentError('usage', `a session's name is made of letters, digits, '_', '.' and '-', not '${name}'`);
  }
  const file = join(gitDir, 'agent', name ? `session-${name}.json` : 'session.json');
  const remedy = `start afresh with: git agent wipe${name ? ` --session ${name}` : ''}`;

  const load = async (): Promise<Session> =>
    existsSync(file)
      ? parseStored(readFileSync(file, 'utf8'), sessionSchema, {
          file,
          what: 'session file',
          version: FORMAT_VERSION,
          remedy,
        })
      : EMPTY_SESSION;

  async function write(session: Session): Promise<void> {
    try {
      replaceFile(file, `${JSON.stringify(session)}\n`);
    } catch (error) {
      throw new AgentError('usage', `cannot write the session file ${file}: ${messageOf(error)}`);
    }
  }

  async function underLock<T>(step: () => Promise<T>): Promise<T> {
    privateFolder(gitDir);
    const busy = new AgentError('usage', `another git agent command holds ${file}`, [
      'wait for it, or use --session NAME',
    ]);
    const release = await acquire(file, LOCK_WAIT_SECONDS, busy);
    return step().finally(release);
  }

  const locked: State['locked'] = (step) => underLock(async () => step(await load(), write));
  return {
    load,
    locked,
    update: (change) =>
      locked(async (session) => {
        const next = change(session);
        if (next !== session) await write(next);
        return next;
      }),
    reset: () => underLock(() => write(EMPTY_SESSION)),
  };
}
