import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { PROBE_FILE } from '../../src/effects/verify';
import { repository, scratch, testWith } from '../helpers/sandbox';
import { userState } from '../helpers/state';
import { MODES, pythonWith, verifierOf } from './support';

describe.each(MODES)('with agent.sandbox %s', (mode) => {
  test('the checkout has uncommitted, ignored and hidden edits, submodules and history', async () => {
    const library = repository({ 'lib.txt': 'library\n' });
    const repo = repository({ '.gitignore': '_version.py\n', 'latin.txt': 'old\n', 'assumed.txt': 'old\n' });
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'vendor');
    repo.commit().git('tag', '-am', 'One', 'v1.0');
    const clean = await verifierOf(repo, mode);
    const described = await clean.check(
      'git diff-index --quiet HEAD && git describe --dirty && git -C vendor log --format=%s',
    );
    expect(described.output).toBe('v1.0\nStart\n');

    repo.git('update-index', '--assume-unchanged', 'assumed.txt');
    repo.write({ '_version.py': 'made\n', 'new.txt': 'new\n', 'assumed.txt': 'edited\n' });
    repo.write({ 'latin.txt': Buffer.from('café\n', 'latin1') });
    const { check } = await verifierOf(repo, mode);
    const { output } = await check('cat _version.py new.txt assumed.txt vendor/lib.txt; wc -c < latin.txt | tr -d " "');
    expect(output).toBe('made\nnew\nedited\nlibrary\n5\n');
  });

  test("nothing that it does reaches the user's files or git, by a link, a variable or an absolute path", async () => {
    const repo = repository({ 'data/a.txt': 'mine\n' });
    symlinkSync(repo.path('data'), repo.path('link'));
    repo.commit().git('config', 'agent.keyCommand', 'echo hunter22');
    const [before, refs] = [userState(repo), repo.git('for-each-ref')];
    const { check } = await verifierOf(repo, mode, { env: { DATA: repo.path('data') } });
    const writes = `echo 1 > link/a.txt; echo 2 >> "$DATA/a.txt"; echo 3 >> ${repo.path('data/a.txt')}`;
    const git = 'git commit -qam Theirs && git tag theirs && git gc -q --prune=now && ! git config agent.keyCommand';
    expect(await check(`${writes}; cat data/a.txt; ${git}`)).toMatchObject({ passed: true, output: '1\n2\n3\n' });
    expect([userState(repo), repo.git('for-each-ref'), repo.git('fsck')]).toEqual([before, refs, '']);
    expect((await check('cat data/a.txt; git tag; git log -1 --format=%s')).output).toBe('mine\nChange\n');
  });

  test('each candidate sees only its own change, and the caches of earlier ones', async () => {
    const repo = repository({ '.gitignore': 'cache/\n', 'src/a': 'a\n', 'src/b': 'b\n', 'doc/c': 'c\n' });
    const outside = scratch();
    const { check } = await verifierOf(repo, mode);
    const mess = `mkdir cache; echo warm > cache/x; touch litter; rm -r doc; ln -s ${outside} doc`;
    const first = await check(`cat src/*; ${mess}`, { 'src/a': 'A\n', 'src/b': null, 'src/new/d': 'd\n' });
    expect(first.output).toMatch(/^A\n.*directory\n$/);
    const second = await check('cat src/* doc/* cache/x; ls', { 'doc/e': 'e\n' });
    expect([second.output, readdirSync(outside)]).toEqual(['a\nb\nc\ne\nwarm\ncache\ndoc\nsrc\n', []]);
  });

  test('NODE_PATH leads to the changed code, probes come back, and a time limit holds', async () => {
    const repo = repository({ 'src/shop.js': '', 'src/other.js': '' });
    const { check } = await verifierOf(repo, mode, { env: { NODE_PATH: repo.path('src') } });
    const files = { 'src/shop.js': `require('fs').appendFileSync('${PROBE_FILE}', 'hit')`, 'src/other.js': '1' };
    const { probes, unread = ['src/other.js'] } = await check(`node -e 'require("shop")'`, files, { probes: true });
    expect([probes, unread]).toEqual(['hit', ['src/other.js']]);
    expect(await check('sleep 60', {}, { seconds: 0.1 })).toMatchObject({ passed: false, timedOut: true });
  });

  test('a set-up runs for each change on fresh files, or once', async () => {
    const repo = repository({ '.gitignore': 'build\n', a: 'base\n' });
    const { check } = await verifierOf(repo, mode, { checkSetup: 'mkdir build && cp a build/a' });
    const built = async (text, options) => (await check('cat build/a', { a: text }, options)).output;
    expect([await built('1\n'), await built('2\n'), await built('3\n', { setUpOnce: true })]).toEqual([
      '1\n',
      '2\n',
      'base\n',
    ]);
  });

  testWith('npm')('an npm workspace leads to the changed package', async () => {
    const repo = repository({
      '.gitignore': 'node_modules\n',
      'package.json': '{"workspaces": ["lib"], "scripts": {"test": "node -p \\"require(\'lib\')\\""}}',
      'lib/package.json': '{"name": "lib", "version": "1.0.0"}',
      'lib/index.js': 'module.exports = "old";\n',
    });
    execFileSync('npm', ['install', '--offline', '--no-audit'], { cwd: repo.root, env: repo.env, stdio: 'pipe' });
    const { check } = await verifierOf(repo, mode);
    expect((await check('npm test --silent', { 'lib/index.js': 'module.exports = "new";\n' })).output).toBe('new\n');
  });

  testWith('cargo')("cargo builds warm, and never into the user's CARGO_TARGET_DIR", async () => {
    const code = (value) => `#[test]\nfn one() { assert_eq!(${value}, 1); }\n#[test]\nfn two() {}\n`;
    const repo = repository({
      'Cargo.toml': '[package]\nname = "top"\nversion = "0.1.0"\n[dependencies]\ninner = { path = "inner" }\n',
      'inner/Cargo.toml': '[package]\nname = "inner"\nversion = "0.1.0"\n',
      'inner/src/lib.rs': '',
      'src/lib.rs': code(1),
    });
    const shared = join(scratch(), 'target');
    const env = { CARGO_TARGET_DIR: shared, RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup') };
    const { check } = await verifierOf(repo, mode, { env });
    const broken = await check('cargo test --lib', { 'src/lib.rs': code(2) });
    expect(broken).toMatchObject({ tests: { passed: 1, failed: 1 }, diagnostics: [{ path: 'src/lib.rs', line: 2 }] });
    const only = broken.tests.cases.filter(({ status }) => status === 'failed');
    const mended = await check('cargo test --lib', {}, { only });
    expect(mended).toMatchObject({ passed: true, narrowed: true, tests: { passed: 1, failed: 0 } });
    expect([/Compiling inner/.test(broken.output), /Compiling inner/.test(mended.output)]).toEqual([true, false]);
    expect(existsSync(shared)).toBe(false);
  });
});

const PYTHON = pythonWith('setuptools.command.editable_wheel, wheel, pip');

(PYTHON ? test : test.skip).each([
  ['a path file, in an environment outside the tree', () => join(scratch(), 'env'), '"" = "src"', 'src/shop'],
  ["setuptools' finder, in backend/.venv", (repo) => repo.path('backend/.venv'), 'shop = "code"', 'code'],
])(
  'pip install -e by %s gives the changed code, and the standard library stays first',
  async (_, place, layout, folder) => {
    const repo = repository({
      '.gitignore': '.venv\n*.egg-info\n',
      'pyproject.toml': `[project]\nname = "shop"\nversion = "1"\n[tool.setuptools]\npackages = ["shop"]\npackage-dir = {${layout}}\n`,
      [`${folder}/__init__.py`]: 'PRICE = "old"\n',
      'src/colorsys.py': 'raise SystemExit("shadowed")\n',
    });
    const python = join(place(repo), 'bin/python');
    const run = (program, ...args) => execFileSync(program, args, { cwd: repo.root, stdio: 'pipe' });
    run(PYTHON, '-m', 'venv', '--without-pip', '--system-site-packages', dirname(dirname(python)));
    run(python, '-B', '-m', 'pip', 'install', '--no-build-isolation', '--no-index', '--no-deps', '-e', '.');
    const before = userState(repo);
    for (const mode of MODES) {
      const { check } = await verifierOf(repo, mode);
      const command = `${python.replace(`${repo.root}/`, '')} -c 'import colorsys, shop; print(shop.PRICE)'`;
      for (const price of ['new', 'now'])
        expect((await check(command, { [`${folder}/__init__.py`]: `PRICE = "${price}"\n` })).output).toBe(`${price}\n`);
    }
    expect(userState(repo)).toEqual(before);
  },
);
