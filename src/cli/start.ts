// Loads the bundle with its compiled code. Every executable calls this.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { cacheName, cacheSizeFor } from './code-cache';
import type { main } from './main';

const dist = __dirname;
const filename = join(dist, 'git-agent.js');

/**
 * What each executable calls. The build leaves V8's compiled code beside the bundle, which saves
 * about a quarter of a short command's time; another version of Node just compiles the source.
 */
export function start(...command: string[]): void {
  const words = [...command, ...process.argv.slice(2)];
  const cache = join(dist, cacheName(cacheSizeFor(words[0])));
  // The bundle is ASCII, which is quickest to read as Latin-1.
  const script = new Script(readFileSync(filename, 'latin1'), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  const load = script.runInThisContext() as (require: NodeJS.Require, filename: string) => { main: typeof main };
  const host = { packageRoot: join(dist, '..'), importModule: (url: string): Promise<unknown> => import(url) };
  void load(createRequire(filename), filename).main(host, words);
}
