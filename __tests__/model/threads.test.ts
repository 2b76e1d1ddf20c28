import os from 'node:os';
import { onSpareCores } from '../../src/adapters/model/embedded/threads';

beforeEach(() => jest.useFakeTimers());
afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
});

test('the threads follow the cores that others leave free, and are given back after a failure', async () => {
  const used = { idle: 0, own: 0 };
  jest.spyOn(os, 'cpus').mockImplementation(() => [{ times: { idle: used.idle } }]);
  jest.spyOn(process, 'cpuUsage').mockImplementation(() => ({ user: used.own * 1000, system: 0 }));
  const llama = { maxThreads: 4 };
  const threadsAfter = ([idle, own]) => {
    used.idle += idle * 250;
    used.own += own * 250;
    jest.advanceTimersByTime(250);
    return llama.maxThreads;
  };
  const cores = [
    [4, 4],
    [0, 3.2],
    [1, 3],
    [0, 0.3],
  ];
  let seen;
  const working = onSpareCores(llama, async () => {
    seen = cores.map(threadsAfter);
    throw new Error('stopped');
  });
  await expect(working).rejects.toThrow('stopped');
  expect(seen).toEqual([4, 3, 4, 1]);
  expect([llama.maxThreads, jest.getTimerCount()]).toEqual([4, 0]);
});
