// Retries transient failures, and shares a rate limit's wait between requests.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Fault, isLoading, isTransient, statusOf } from '../../core/model/fault';
import type { Context } from '../context';

const RETRIES = { busy: 5, failing: 3, loading: 60 };
const FIRST_WAIT_MS = 500;
const LOADING_WAIT_MS = 1000;
const LONGEST_WAIT_SECONDS = 120;

/** Paces all the requests to one server: when it tells one caller to wait, they all wait. */
export class Backoff {
  private notBefore = 0;
  private accepted = 0;

  constructor(private readonly context: Context) {}

  /** Repeats `attempt` a bounded number of times while its fault is transient, and gives its last outcome. */
  async run<T extends { fault?: Fault }>(attempt: () => Promise<T>, isRetryable = isTransient): Promise<T> {
    for (let retries = 0, acceptedBefore = this.accepted; ; retries++) {
      while (this.notBefore > Date.now()) await this.pause(this.notBefore - Date.now());
      const outcome = await attempt();
      const { fault } = outcome;
      if (!fault) this.accepted++;
      if (!fault || !isRetryable(fault)) return outcome;

      const busy = statusOf(fault) === 429;
      // While other requests get through the rate limit, this one's retries start again.
      if (busy && this.accepted > acceptedBefore) [retries, acceptedBefore] = [0, this.accepted];
      const wait = this.waitAfter(fault, retries);
      if (wait === undefined) return outcome;
      if (busy) this.notBefore = Math.max(this.notBefore, Date.now() + wait);
      else await this.pause(wait);
    }
  }

  private waitAfter(fault: Fault, retries: number): number | undefined {
    const { timeout } = this.context.settings;
    if (isLoading(fault)) return retries < Math.min(RETRIES.loading, timeout) ? LOADING_WAIT_MS : undefined;
    const wait = fault.retryAfterMs ?? FIRST_WAIT_MS * 2 ** retries;
    const allowed = statusOf(fault) === 429 ? RETRIES.busy : RETRIES.failing;
    return retries < allowed && wait <= Math.min(LONGEST_WAIT_SECONDS, timeout) * 1000 ? wait : undefined;
  }

  private pause(milliseconds: number): Promise<void> {
    return sleep(milliseconds, undefined, { signal: this.context.signal });
  }
}
