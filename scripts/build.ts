// Builds dist/: the bundles, their code cache, the parsers and the licence notices.
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { brotliCompressSync, constants } from 'node:zlib';
import { PARSER_FILES, PARSERS_FOLDER, shippedName } from '../src/adapters/syntax/files';
import { cacheName } from '../src/cli/code-cache';
import { noticesFor } from './notices';

const root = join(__dirname, '..');
const dist = join(root, 'dist');

/**
 * A module named NAME.static.ts is run here, and only the JSON of its exports is bundled, without the libraries behind
 * them. An exported function is called here too, and its result is parsed only when it is asked for.
 */
const evaluatingStatic: Plugin = {
  name: 'evaluating-static',
  setup(bundler) {
    const sourceOf = (value: unknown): string =>
      typeof value === 'function'
        ? `() => JSON.parse(${JSON.stringify(JSON.stringify(value()))})`
        : JSON.stringify(value);
    bundler.onLoad({ filter: /\.static\.ts$/ }, ({ path }) => ({
      contents: Object.entries(createRequire(__filename)(path))
        .map(([name, value]) => `export const ${name} = ${sourceOf(value)};`)
        .join('\n'),
    }));
  },
};

/** The packages that NAME.static.ts modules take their data from. */
const STATIC_SOURCES = ['@pydantic/genai-prices', 'linguist-languages'];

const common: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  logLevel: 'warning',
  // Its main file loads its parts in a way that no bundler follows.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  plugins: [evaluatingStatic],
};

/** We lay out our own help. The two packages that yargs would use take longer to load than Node does to start. */
const withoutYargsLayout: Plugin = {
  name: 'without-yargs-layout',
  setup(bundler) {
    bundler.onResolve({ filter: /^(cliui|string-width)$/ }, ({ path, importer }) =>
      /[\\/]node_modules[\\/]yargs[\\/]/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'export default undefined' }));
  },
};

/**
 * A module named NAME.lazy.ts, which others reach only by `import()`, becomes a bundle of its own, so that commands that
 * never use it do not pay to load it. It gets its own copy of all that it imports, so it must share no state or class.
 */
const leavingOutLazy = (found: Set<string>): Plugin => ({
  name: 'leaving-out-lazy',
  setup(bundler) {
    bundler.onResolve({ filter: /\.lazy$/ }, ({ path, resolveDir }) => {
      found.add(join(resolveDir, `${path}.ts`));
      return { path: `./${basename(path)}.js`, external: true };
    });
  },
});

/** Returns the files that went into the bundles. */
async function buildLazy(entryPoints: string[]): Promise<string[]> {
  const { metafile } = await build({
    ...common,
    entryPoints,
    outdir: dist,
    entryNames: '[name]',
    mainFields: ['module', 'main'],
    metafile: true,
    minifyWhitespace: true,
    legalComments: 'none',
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  });
  return Object.keys(metafile.inputs);
}

/** One wide character, left in a pattern, would double the source's size in memory. */
const inAscii = (code: string): string =>
  code.replace(/[^\0-\x7f]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Compiles every function now, rather than when it is first called. */
function codeCache(filename: string): Buffer {
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync(filename, 'utf8'), { filename });
  // V8 refuses a cache that was taken under other flags.
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

/** Returns the files that it copied, relative to the root. */
function copyParsers(): string[] {
  const folder = join(root, PARSERS_FOLDER);
  const sources = PARSER_FILES.map((file) => `node_modules/${file}`);
  mkdirSync(folder);
  // The higher levels take many times as long, and save under a megabyte.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 2 };
  for (const source of sources) {
    writeFileSync(join(folder, shippedName(source)), brotliCompressSync(readFileSync(join(root, source)), { params }));
  }
  return sources;
}

async function buildAll(): Promise<void> {
  rmSync(dist, { recursive: true, force: true });
  await build({ ...common, entryPoints: ['src/cli/start.ts'], outfile: join(dist, 'start.js') });
  await build({
    ...common,
    entryPoints: ['src/adapters/model/embedded/daemon/main.ts'],
    outfile: join(dist, 'daemon.js'),
    minifyWhitespace: true,
    legalComments: 'none',
  });
  const hub = await build({
    ...common,
    format: 'esm',
    entryPoints: ['src/adapters/model/embedded/hub-libraries.ts'],
    outfile: join(dist, 'hub-libraries.mjs'),
    metafile: true,
    minifyWhitespace: true,
    legalComments: 'none',
  });
  const lazy = new Set<string>();
  const bundle = join(dist, 'git-agent.js');
  const { metafile } = await build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    outfile: bundle,
    metafile: true,
    minifyWhitespace: true,
    legalComments: 'none',
    plugins: [evaluatingStatic, withoutYargsLayout, leavingOutLazy(lazy)],
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: {
      js: '(function (require, __filename) { "use strict"; const module = {}, bundleUrl = require("node:url").pathToFileURL(__filename).href;',
    },
    footer: { js: 'return module.exports; })' },
  });
  writeFileSync(bundle, inAscii(readFileSync(bundle, 'utf8')));
  writeFileSync(join(dist, cacheName('full')), codeCache(bundle));
  execFileSync(process.execPath, [join(__dirname, 'small-cache.js'), bundle, join(dist, cacheName('small'))], {
    stdio: 'pipe',
  });
  const shipped = [
    ...Object.keys({ ...metafile.inputs, ...hub.metafile.inputs }),
    ...(await buildLazy([...lazy])),
    ...copyParsers(),
    ...STATIC_SOURCES.map((name) => `node_modules/${name}`),
  ];
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), noticesFor(root, shipped));
}

void buildAll();
