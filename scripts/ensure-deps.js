// Plain JavaScript, because it runs before the TypeScript tools are installed.
const { execSync } = require('node:child_process');
const { statSync } = require('node:fs');
const { join } = require('node:path');

const root = join(__dirname, '..');
/** @type {(file: string) => number} */
const modified = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // Under `npm install -g` the inner npm would inherit --global, and install nothing here.
  execSync('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund', {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
}
