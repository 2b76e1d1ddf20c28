// Saves the model's state after a prompt's fixed start, so that later commands skip reading it.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Sequence } from './api';

const MOST_BYTES = 512 * 1024 ** 2;
const MOST_FILES = 16;

/** The model's state after the fixed start of a prompt, kept for later commands. Any of it may be deleted at any time. */
export class StateCache {
  private readonly model: string;

  constructor(
    private readonly folder: string,
    modelFile: string,
  ) {
    const { size, mtimeMs } = statSync(modelFile);
    this.model = JSON.stringify([modelFile, size, mtimeMs]);
  }

  /** Leaves the sequence as it was where there is no such state, and empty where it is damaged. */
  async load(sequence: Sequence, tokens: readonly number[]): Promise<void> {
    const file = this.fileFor(tokens);
    if (!existsSync(file)) return;
    try {
      await sequence.clearHistory();
      await sequence.loadStateFromFile(file, { acceptRisk: true });
      utimesSync(file, new Date(), new Date());
    } catch {
      rmSync(file, { force: true });
      await sequence.clearHistory();
    }
  }

  /** A failure only costs the next command some time. */
  async save(sequence: Sequence, tokens: readonly number[]): Promise<void> {
    const file = this.fileFor(tokens);
    const partial = `${file}.${process.pid}`;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      await sequence.saveStateToFile(partial);
      chmodSync(partial, 0o600);
      renameSync(partial, file);
      this.trim();
    } catch {
      rmSync(partial, { force: true });
    }
  }

  private fileFor(tokens: readonly number[]): string {
    return join(this.folder, createHash('sha256').update(this.model).update(tokens.join()).digest('hex'));
  }

  /** Keeps those that were used last. */
  private trim(): void {
    const files = readdirSync(this.folder).map((name) => ({
      file: join(this.folder, name),
      stats: statSync(join(this.folder, name)),
    }));
    let room = MOST_BYTES;
    for (const [at, { file, stats }] of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).entries())
      if ((room -= stats.size) < 0 || at >= MOST_FILES) rmSync(file, { force: true });
  }
}
