// The diagnostics gate and the reference verbs against real language servers. Those not on PATH are skipped.
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { repository, Sandbox } from '../__tests__/helpers/sandbox';
import { openProject } from '../__tests__/lsp/project';
import { locateServer } from '../src/adapters/lsp/installed';
import { applyReplacements } from '../src/core/lsp/positions';

const env = { ...process.env, XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache') };
const open = (sandbox, options = {}) => openProject(sandbox, { ...options, env: { ...env, ...options.env } });
const testServer = (language) =>
  ['python', 'typescript'].includes(language) || locateServer(language, { env }) ? test : test.skip;
const at = (place, text = '') => expect.stringMatching(new RegExp(`^${place}: .*${text}`));
const QUIET = { findings: [], doubts: [] };

beforeAll(() =>
  new Sandbox(undefined, { ...env, PATH: `${join(__dirname, '../bin')}${delimiter}${env.PATH}` }).ok(
    'setup',
    'languages',
  ),
);

// Each `user` has a BOM, CRLF, and a character of two UTF-16 units before the call on its last line of code.
const asSaved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
const PROJECTS = {
  python: {
    lib: ['lib.py', 'def area(w):\n    return w\n'],
    user: ['main.py', 'from lib import area\nprint("😀", area(1))\n'],
    widen: ['(w)', '(w, h)'],
    line: 2,
  },
  typescript: {
    lib: ['lib.ts', 'export function area(w: number) {\n  return w;\n}\n'],
    user: ['main.ts', "import { area } from './lib';\nconsole.log('😀', area(1));\n"],
    widen: ['w: number', 'w: number, h: number'],
    line: 2,
    others: { 'tsconfig.json': '{"compilerOptions": {"strict": true}}' },
    movesFiles: true,
  },
  go: {
    lib: ['lib.go', 'package main\n\nfunc area(w int) int {\n\treturn w\n}\n'],
    user: ['main.go', 'package main\n\nfunc main() { println("😀", area(1)) }\n'],
    widen: ['w int', 'w, h int'],
    line: 3,
    others: { 'go.mod': 'module example.com/m\n\ngo 1.21\n' },
  },
  rust: {
    lib: ['src/shape.rs', 'pub fn area(w: i32) -> i32 {\n    w\n}\n'],
    user: ['src/main.rs', 'mod shape;\nfn main() { let _ = ("😀", shape::area(1)); }\n'],
    widen: ['w: i32', 'w: i32, _h: i32'],
    line: 2,
    others: { 'Cargo.toml': '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n' },
    movesFiles: true,
  },
  c: {
    lib: ['lib.h', 'static int area(int w) {\n  return w;\n}\n'],
    user: ['main.c', '#include "lib.h"\nint main(void) { return sizeof "😀" + area(1); }\n'],
    widen: ['int w', 'int w, int h'],
    line: 2,
  },
};

describe.each(Object.entries(PROJECTS))('%s', (language, { lib: [lib, libText], user: [user, plain], ...project }) => {
  const userText = asSaved(plain);
  const start = () => repository({ [lib]: libText, [user]: userText, ...project.others });

  testServer(language)('finds a broken caller, then accepts the mended change, and leaves no trace', async () => {
    const sandbox = start();
    const { judge } = await open(sandbox);
    const widened = { [lib]: libText.replace(...project.widen) };
    expect(await judge(widened)).toMatchObject({ findings: [at(`${user}:${project.line}`)], doubts: [] });
    const mended = { ...widened, [user]: userText.replace('(1)', '(1, 2)') };
    expect(await judge(mended)).toEqual({ ...QUIET, accepted: [lib, user] });
    expect(await judge({ [user]: userText.replace('(1)', '(3)') })).toMatchObject(QUIET);
    expect(sandbox.git('status', '--porcelain', '--ignored')).toBe('');
  });

  testServer(language)('finds, defines and renames a symbol', async () => {
    const server = (await open(start())).languages.serverFor(lib);
    const call = { path: user, offset: userText.lastIndexOf('area'), candidates: [lib] };
    const span = (path, from) => ({ path, start: from, end: from + 'area'.length });
    expect(await server.definition({}, call)).toEqual([span(lib, libText.indexOf('area'))]);
    expect(await server.references({}, call)).toContainEqual(span(user, call.offset));
    const definition = { path: lib, offset: libText.indexOf('area'), candidates: [user] };
    const { replacements } = await server.rename({}, definition, 'size');
    for (const [path, text] of [
      [lib, libText],
      [user, userText],
    ]) {
      const own = replacements.filter((one) => one.path === path);
      expect(applyReplacements(text, own)).toBe(text.replaceAll('area', 'size'));
    }
    const moved = await server.willRenameFiles({}, [{ from: lib, to: lib.replace(/\w+\./, 'geo.') }], [user]);
    if (project.movesFiles) expect(applyReplacements(userText, moved.replacements)).toContain('geo');
    else expect(moved).toBeUndefined();
  });

  if (['python', 'typescript', 'go'].includes(language))
    testServer(language)('follows new and deleted files from round to round', async () => {
      const { judge } = await open(start());
      const moved = { [lib]: null, [lib.replace('lib', 'geo')]: libText, [user]: userText.replace('lib', 'geo') };
      for (let round = 0; round < 2; round++) {
        const { findings, doubts } = await judge({ [lib]: null });
        expect([...findings, ...doubts]).toEqual([at(`${user}:\\d`)]);
        expect(await judge(moved)).toMatchObject(QUIET);
        const broken = await judge({ ...moved, [user]: moved[user].replace('(1)', '(1, 2)') });
        expect(broken.findings).toEqual([at(`${user}:${project.line}`)]);
      }
    });
});

test('python: an invented method is a finding, and a package that is not installed is nothing', async () => {
  const cart = 'class Cart:\n    def total(self):\n        return 1\n';
  const { judge } = await open(repository({ 'cart.py': cart }));
  expect((await judge({ 'cart.py': `${cart}Cart().grand_total()\n` })).findings).toEqual([
    at('cart.py:4', 'grand_total'),
  ]);
  expect(await judge({ 'cart.py': `import absent\n${cart}absent.go(Cart().total())\n` })).toMatchObject(QUIET);
  expect((await judge({ 'cart.py': `${cart}def (:\n` })).accepted).toEqual([]);
});

test.each([false, true])("python: the repository's interpreter runs only with trust (%s)", async (trustProject) => {
  const sandbox = repository({ 'a.py': 'import os\n', '.gitignore': '.venv\n' });
  sandbox.write({
    '.venv/pyvenv.cfg': '',
    '.venv/bin/python3': `#!/bin/sh\n: > ${sandbox.path('.venv/ran')}\n`,
    '.venv/lib/python3.11/site-packages/dep.py': 'def real(): ...\n',
  });
  chmodSync(sandbox.path('.venv/bin/python3'), 0o755);
  const { judge } = await open(sandbox, { trustProject, env: { PATH: `${sandbox.path('.venv/bin')}:${env.PATH}` } });
  const { findings } = await judge({ 'a.py': 'from dep import unreal\n' });
  expect(existsSync(sandbox.path('.venv/ran'))).toBe(trustProject);
  expect(findings).toEqual([at('a.py:1', 'unreal')]);
});

test("typescript: reads installed packages and changed workspaces, but runs neither the project's TypeScript nor a plugin", async () => {
  const sandbox = repository({
    '.gitignore': 'node_modules\n',
    'package.json': '{}',
    'tsconfig.json': '{"compilerOptions": {"plugins": [{"name": "plug"}]}}',
    'core/index.ts': 'export const one = 1;\n',
    'a.ts': "import { one } from 'core';\nimport { real } from 'dep';\nreal(one);\n",
  });
  const trap = `require('fs').writeFileSync(${JSON.stringify(sandbox.path('ran'))}, '')`;
  sandbox.write({
    'node_modules/dep/index.d.ts': 'export function real(n: number): void;\n',
    'node_modules/plug/index.js': trap,
    'node_modules/typescript/lib/tsserver.js': trap,
    'node_modules/typescript/package.json': '{"version": "5.9.0"}',
  });
  symlinkSync('../core', sandbox.path('node_modules/core'));
  const { judge } = await open(sandbox);
  expect((await judge({ 'core/index.ts': "export const one = 'one';\n" })).findings).toEqual([at('a.ts:3', 'string')]);
  expect(existsSync(sandbox.path('ran'))).toBe(false);
});

test('typescript: untyped code and missing packages are quiet, but a syntax error is not', async () => {
  const { judge } = await open(repository({ 'a.js': 'const o = {};\n', 'b.ts': 'export {};\n' }));
  const change = {
    'a.js': "const o = {};\no.later = require('absent')(process.argv, (x) => x.y);\nconst { p = 1 } = o;\n",
    'b.ts': "import fs from 'node:fs';\ntest('x', () => expect(fs.map((x) => x)).toBe(process.env));\n",
  };
  expect(await judge(change)).toEqual({ ...QUIET, accepted: ['a.js', 'b.ts'] });
  expect((await judge({ 'a.js': 'const o = {;\n' })).findings).toEqual([at('a.js:1')]);
  expect((await judge({ 'a.js': 'const total = 1;\nconsole.log(totall);\n' })).doubts).toEqual([at('a.js:2', 'total')]);
});

testServer('rust').each([false, true])('rust: a build script runs only with trust (%s)', async (trustProject) => {
  const sandbox = repository({ ...PROJECTS.rust.others, 'src/main.rs': 'fn main() {}\n' });
  sandbox.commit({
    'build.rs': `fn main() { std::fs::write(${JSON.stringify(sandbox.path('ran'))}, "").unwrap(); }\n`,
  });
  const { judge } = await open(sandbox, { trustProject });
  expect(await judge({ 'src/main.rs': 'fn main() { }\n' })).toMatchObject(QUIET);
  expect(existsSync(sandbox.path('ran'))).toBe(trustProject);
});

test('javascript: an invented method of its own class is a finding, and one that is assigned is nothing', async () => {
  const cart = 'class Cart {\n  total() {}\n}\nconst cart = new Cart();\n';
  const { judge } = await open(repository({ 'cart.js': cart }));
  expect((await judge({ 'cart.js': `${cart}cart.checkOut();\n` })).findings).toEqual([at('cart.js:5', 'checkOut')]);
  expect(await judge({ 'cart.js': `${cart}cart.note = 1;\nnew Error().code;\n` })).toMatchObject(QUIET);
});

testServer('c')("c: takes the compilation database's flags, but does not run its compiler", async () => {
  const sandbox = repository({ 'a.c': 'int a;\n' });
  const commands = [{ directory: sandbox.root, file: 'a.c', arguments: [sandbox.path('gcc'), '-DSIZE=1', 'a.c'] }];
  sandbox.write({ gcc: `#!/bin/sh\n: > ${sandbox.path('ran')}\n`, 'compile_commands.json': JSON.stringify(commands) });
  chmodSync(sandbox.path('gcc'), 0o755);
  const { judge } = await open(sandbox, { env: { CLANGD_FLAGS: '--query-driver=/**' } });
  expect((await judge({ 'a.c': 'int a = SIZE;\nint b = OTHER;\n' })).findings).toEqual([at('a.c:2', 'OTHER')]);
  expect(existsSync(sandbox.path('ran'))).toBe(false);
});

testServer('go')('go: a file that a build tag excludes is neither judged nor accepted', async () => {
  const { judge } = await open(repository({ ...PROJECTS.go.others, 'a.go': 'package p\n' }));
  const change = { 'a.go': 'package p\n\nvar A = 1\n', 'b.go': '//go:build rare\n\npackage p\n' };
  expect(await judge(change)).toEqual({ ...QUIET, accepted: ['a.go'] });
});
