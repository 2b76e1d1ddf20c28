import { cpSync, existsSync, lstatSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { PROJECT, repository, Sandbox, scratch } from '../helpers/sandbox';
import { scriptedModel } from '../helpers/server';
import { appending } from '../helpers/state';

jest.setTimeout(600_000);

/** The project's files as they stand, committed in a new repository, with nothing installed or built. */
function freshClone() {
  const clone = repository();
  const listed = new Sandbox(PROJECT).raw('-c', `safe.directory=${PROJECT}`, 'ls-files', '-zco', '--exclude-standard');
  for (const path of listed.split('\0').filter((own) => own && existsSync(join(PROJECT, own))))
    cpSync(join(PROJECT, path), clone.path(path));
  return clone.commit();
}

// The user's npm settings, without what the running `npm test` added; its install has filled the cache.
const NPM_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.startsWith(PROJECT))
    .join(delimiter),
  npm_config_offline: 'true',
};

test.each([
  ['a clone', 'npm install -g --install-links .'],
  ['npm pack', 'npm install -g "./$(npm pack --silent)"'],
  ['a git URL', 'cd / && npm install -g --allow-git=root "git+file://$OLDPWD"'],
])('installed from %s, it runs outside the checkout', async (_, script) => {
  const [clone, prefix] = [freshClone(), scratch()];
  const installed = await clone.sh(script, { env: { ...NPM_ENV, npm_config_prefix: prefix } });
  expect(installed).toMatchObject({ code: 0 });
  const folder = join(prefix, 'lib/node_modules/git-agent');
  expect(lstatSync(folder).isDirectory()).toBe(true);
  expect(readFileSync(join(folder, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(/^yargs .*MIT/m);

  const { env } = await scriptedModel(appending);
  const PATH = join(prefix, 'bin') + delimiter + NPM_ENV.PATH;
  const repo = repository({ 'src/a.txt': 'one\n', 'src/b.py': 'b = 1\n' }, { env: { ...env, PATH } });
  const { stdout } = await repo.sh(
    'command -v git-agent; git agent-list a.txt; git agent send --quiet Add; git agent atom',
  );
  expect(stdout).toBe(`${prefix}/bin/git-agent\n0: src/a.txt\n${repo.branches()[0]}\n`);
  expect(repo.show(repo.branches()[0], 'src/a.txt')).toBe('one\n// done\n');
  expect(await repo.ok('pile', 'add', 'src/b.py::b')).toContain('src/b.py:1-1');
  await repo.ok('setup', 'man');
  expect(readFileSync(join(prefix, 'share/man/man1/git-agent-run.1'), 'utf8')).toContain('.TH');
});

test('a package without its build says what to do', async () => {
  const bare = new Sandbox().write({ 'bin/git-agent': readFileSync(join(PROJECT, 'bin/git-agent')) });
  expect(await bare.sh('node bin/git-agent help')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--install-links'),
  });
});
