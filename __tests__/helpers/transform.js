const { buildSync, transformSync } = require('esbuild');

// Else each test file would load that package's 800 modules one by one.
const bundled = (file) => ({
  code: buildSync({ entryPoints: [file], bundle: true, format: 'cjs', write: false }).outputFiles[0].text,
});

module.exports = {
  process: (source, sourcefile) =>
    sourcefile.endsWith('linguist-languages/index.js')
      ? bundled(sourcefile)
      : transformSync(source, {
          loader: 'ts',
          format: 'cjs',
          target: 'node20',
          supported: { 'dynamic-import': false },
          sourcemap: 'inline',
          sourcefile,
        }),
};
