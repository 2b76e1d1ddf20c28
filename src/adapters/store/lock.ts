// Locks a stored file against other commands.
import { codeOf, type AgentError } from '../../core/errors';

// After kill -9 the next command waits this long, and then takes the lock over.
const STALE_MS = 3000;
const POLL_MS = 25;

/** Waits up to `seconds` for the lock on `file`; gives its release. */
export async function acquire(file: string, seconds: number, busy: AgentError): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  let lost = false;
  try {
    const release = await lock(file, {
      realpath: false,
      stale: STALE_MS,
      update: 1000,
      retries: { retries: (seconds * 1000) / POLL_MS, factor: 1, minTimeout: POLL_MS, randomize: true },
      // The default is to crash, as it would after a laptop's sleep.
      onCompromised: () => (lost = true),
    });
    return async () => (lost ? undefined : release());
  } catch (error) {
    throw codeOf(error) === 'ELOCKED' ? busy : error;
  }
}
