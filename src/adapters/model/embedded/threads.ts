// Keeps the engine's threads to the cores that other programs leave free. The threads spin while they wait for each
// other, so one that shares its core slows all of them many times over.
import { cpus } from 'node:os';
import type { Llama } from './api';

const SAMPLE_MS = 250;

/** The milliseconds so far, over all cores, that were idle or went to this process. */
function spareTime(): number {
  const { user, system } = process.cpuUsage();
  return cpus().reduce((total, { times }) => total + times.idle, (user + system) / 1000);
}

export async function onSpareCores<T>(llama: Pick<Llama, 'maxThreads'>, work: () => Promise<T>): Promise<T> {
  const most = llama.maxThreads;
  let last = { at: performance.now(), spare: spareTime() };
  const timer = setInterval(() => {
    const now = { at: performance.now(), spare: spareTime() };
    llama.maxThreads = Math.min(most, Math.max(1, Math.round((now.spare - last.spare) / (now.at - last.at))));
    last = now;
  }, SAMPLE_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    // A new context takes this for its upper limit.
    llama.maxThreads = most;
  }
}
