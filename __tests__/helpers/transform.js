const { transformSync } = require('esbuild');
const { pathToFileURL } = require('node:url');

module.exports = {
  process: (source, sourcefile) =>
    transformSync(source, {
      loader: 'ts',
      format: 'cjs',
      target: 'node20',
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': JSON.stringify(pathToFileURL(sourcefile).href) },
      // An ES module may declare __dirname for itself, which the wrapper of a CommonJS one has already.
      ...(sourcefile.endsWith('.mjs') && { banner: '{', footer: '}' }),
      sourcemap: 'inline',
      sourcefile,
    }),
};
