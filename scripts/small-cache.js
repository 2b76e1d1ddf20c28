// usage: node small-cache.js BUNDLE CACHE. Runs a command that only reads, and stores the code that V8 compiled for it.
const { readFileSync, writeFileSync } = require('node:fs');
const { Script } = require('node:vm');

const [filename = '', cache = ''] = process.argv.slice(2);
const script = new Script(readFileSync(filename, 'utf8'), { filename });
const { main } = script.runInThisContext()(require, filename);
main({}, ['root']).then(() => {
  writeFileSync(cache, script.createCachedData());
  // The command fails outside a repository, which serves as well.
  process.exitCode = 0;
});
