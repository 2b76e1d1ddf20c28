// Plain JavaScript, because it runs before the TypeScript tools are installed.
const { execSync } = require('node:child_process');
const { lstatSync, mkdirSync, realpathSync, unlinkSync } = require('node:fs');
const { join, sep } = require('node:path');

const root = realpathSync(join(__dirname, '..'));

/**
 * `npm install -g git+URL` prepares a temporary clone with an inner install that inherits --global. That links the
 * clone into the prefix, and the outer install then unpacks through the link and leaves it dangling.
 */
function removeLinkToTemporaryClone() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isInnerInstall } = process.env;
  if (!prefix || isInnerInstall || !root.includes(`${sep}_cacache${sep}tmp${sep}git-clone`)) return;
  const link = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'git-agent');
  if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() || realpathSync(link) !== root) return;
  unlinkSync(link);
  mkdirSync(link);
}

removeLinkToTemporaryClone();
require('./ensure-deps');
// On stderr, so that `npm pack` prints only the file's name.
execSync('npm run --silent --global=false build', { cwd: root, stdio: ['ignore', 2, 2] });
