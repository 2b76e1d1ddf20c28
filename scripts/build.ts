import { buildSync, type BuildOptions } from 'esbuild';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { CODE_CACHE } from '../src/cli/code-cache';
import { noticesFor } from './notices';

const root = join(__dirname, '..');
const dist = join(root, 'dist');
const common: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  logLevel: 'warning',
};

/** Compiles every function now, rather than when it is first called. */
function codeCache(filename: string): Buffer {
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync(filename, 'utf8'), { filename });
  // V8 refuses a cache that was taken under other flags.
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

rmSync(dist, { recursive: true, force: true });
buildSync({ ...common, entryPoints: ['src/cli/start.ts'], outfile: join(dist, 'start.js') });
const bundle = join(dist, 'git-agent.js');
const { metafile } = buildSync({
  ...common,
  entryPoints: ['src/cli/main.ts'],
  outfile: bundle,
  metafile: true,
  minifyWhitespace: true,
  legalComments: 'none',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'bundleUrl' },
  banner: {
    js: '(function (require, __filename) { "use strict"; const module = {}, bundleUrl = require("node:url").pathToFileURL(__filename).href;',
  },
  footer: { js: 'return module.exports; })' },
});
writeFileSync(join(dist, CODE_CACHE), codeCache(bundle));
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), noticesFor(root, Object.keys(metafile.inputs)));
