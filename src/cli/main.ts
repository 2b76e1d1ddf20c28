// The entry point of the bundle.
import { constants } from 'node:os';
import { version } from '../../package.json';
import { codeOf } from '../core/errors';
import { dispatch, type Host } from './dispatch';

/** A reader that has left, as `head` does, costs us the output but not the work. */
function ignoreClosedPipe(error: Error): void {
  if (codeOf(error) === 'EPIPE') return;
  process.stderr.write(`error: cannot write the output: ${error.message}\n`);
  process.exit(2);
}

/** Node's `Request` starts an HTTP parser that we never use, and that cannot get its memory under `ulimit -v`. */
function ignoreUnusedParser(error: unknown): void {
  if (!(error instanceof RangeError && error.stack?.includes('undici'))) throw error;
}

export async function main(host: Host, words: readonly string[]): Promise<void> {
  process.stdout.on('error', ignoreClosedPipe);
  process.on('unhandledRejection', ignoreUnusedParser);
  process.stderr.on('error', () => undefined);
  // Past `ulimit -f` a write should fail as on a full disk, so that the reply can still be shown.
  process.on('SIGXFSZ', () => undefined);
  const stop = new AbortController();
  // Exiting closes the request, and runs the clean-ups that end a check and remove its checkout.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      stop.abort();
      process.exit(128 + constants.signals[signal]);
    });
  }
  const [first, ...rest] = words;
  if (first === '--version') return void process.stdout.write(`git-agent ${version}\n`);
  const asksForHelp = first === '-h' || first === '--help';
  process.exitCode = await dispatch(asksForHelp ? ['help', ...rest] : words, { host, signal: stop.signal });
}
