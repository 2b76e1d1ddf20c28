import { symlinkSync } from 'node:fs';
import { edit } from '../reply/outcome';
import { repository, Sandbox } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { userState } from '../helpers/state';

const filler = (name, count) =>
  Array.from({ length: count }, (_, at) => `function ${name}${at}(value) {\n  return value + ${at};\n}\n\n`).join('');
const SHORTEN = '/** Cuts a text. */\nfunction shorten(text, width = 60) {\n  return text.slice(0, width);\n}\n';
const BIG = `${filler('before', 1200)}${SHORTEN}\n${filler('after', 1200)}module.exports = { shorten };\n`;
const FIXED = whole('src/text.js', SHORTEN.replace('60', '70'));
const TEST =
  "const { shorten } = require('../src/text.js');\nrequire('assert').equal(shorten('x'.repeat(99)).length, 70);\n";
const FILES = { 'src/text.js': BIG, 'src/other.js': 'exports.colour = 1;\n', 'test/text.js': TEST };
const ASKED = 'shorten should default to a width of 70';

async function project(replies, more = {}) {
  const model = await scriptedModel(...replies);
  return { model, repo: repository({ ...FILES, ...more }, { env: { ...model.env, GIT_AGENT_CONTEXT: '8192' } }) };
}

test('a part is piled by name, follows its text, and is all that send and ask show', async () => {
  const { model, repo } = await project([FIXED]);
  expect(await repo.ok('pile', 'add', 'src/text.js::shorten')).toBe('0: src/text.js:4801-4804');
  repo.write({ 'src/text.js': `// mine\n${BIG}` });
  expect(await repo.json('pile')).toMatchObject([{ path: 'src/text.js', ranges: [[4802, 4805]] }]);
  await repo.ok('ask', '--pile', 'Why');
  await repo.ok('send', ASKED);
  expect(repo.show(await repo.ok('atom'), 'src/text.js')).toBe(`// mine\n${BIG.replace('= 60', '= 70')}`);
  expect(model.sent()).not.toContain('before7');
});

test('a bad part is exit 2 with the candidates, and a whole file too large names the ways on', async () => {
  const { repo } = await project([FIXED]);
  await repo.ok('pile', 'add', 'src/other.js');
  expect(await repo.agent('pile', 'add', 'src/text.js::shortn')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('shorten'),
  });
  expect((await repo.agent('pile', 'add', 'src/other.js:1-9')).code).toBe(2);
  expect(await repo.ok('pile')).toBe('0: src/other.js');
  expect(await repo.agent('run', ASKED, 'src/text.js')).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/--find.*each --parts/),
  });
});

test('find ranks the place first, also from a 5 MB log, and never a minified twin', async () => {
  const { repo } = await project([], {
    'src/bundle.js': `${'function shorten(text,width){return width};'.repeat(200)}\n`,
  });
  const [best, ...others] = await repo.json('find', ASKED);
  expect(best.ranges.some(([first, last]) => first <= 4801 && last >= 4804)).toBe(true);
  expect(others.map(({ path }) => path)).not.toContain('src/bundle.js');
  const log = `${'compiling a module\n'.repeat(280_000)}TypeError: no\n    at Object.<anonymous> (/ci/src/other.js:1:9)\n`;
  expect(await repo.ok('find', '--limit', '1', '--name-only', '-', { input: log })).toBe('src/other.js');
  expect([(await repo.agent('find', 'zebra')).code, await repo.ok('pile')]).toEqual([1, '']);
});

test('run --find changes one function of a large file, after a look-up', async () => {
  const { model, repo } = await project(['NEED: src/other.js', FIXED]);
  const before = userState(repo);
  const { stdout, stderr } = await repo.agent('run', '--find', ASKED);
  expect(stderr).toMatch(/found src\/text.js:4801-4804 \(shorten\)[^]*showing src\/other.js/);
  expect(repo.show(stdout.trim(), 'src/text.js')).toBe(BIG.replace('= 60', '= 70'));
  expect([model.sent().length < 8000, userState(repo)]).toEqual([true, before]);
});

test('a best place outside the writable folder is refused before any request, with the flag', async () => {
  const { model, repo } = await project([], { 'lib/quay.js': 'function moorVessel() {}\n' });
  expect(await repo.agent('run', '--find', 'moorVessel should log')).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('--dir'),
  });
  expect(model.requests).toEqual([]);
});

test('no text, log or NEED brings in a secret, an ignored file or one outside', async () => {
  const outside = new Sandbox().write({ 'far.js': 'shorten private-text\n' });
  const hidden = ['.env', 'src/local.js', 'src/link.js', outside.path('far.js'), '../far.js', '.git/config'];
  const needs = [hidden.slice(0, 3), hidden.slice(3)].map((paths) => paths.map((path) => `NEED: ${path}`).join('\n'));
  const secret = 'function shorten(width) { return "private-text"; }\n';
  const { model, repo } = await project([...needs, FIXED], {
    '.gitignore': 'local.js\n',
    '.env': secret,
    'src/local.js': secret,
  });
  symlinkSync(outside.path('far.js'), repo.path('src/link.js'));
  const text = `${ASKED}\n${hidden.map((path) => `    at shorten (${path}:1:1)`).join('\n')}`;
  expect((await repo.ok('find', '--name-only', text)).split('\n').filter((path) => hidden.includes(path))).toEqual([]);
  await repo.ok('run', '--find', text);
  expect(model.requests).toHaveLength(3);
  expect(model.sent()).not.toMatch(/private-text|repositoryformatversion/);
});

test('each --parts works through a file larger than the window, and makes one commit', async () => {
  const documenting = (prompt) =>
    whole('src/text.js', /<file [^>]*>\n([^]*?)<\/file>/.exec(prompt)[1].replace(/^function/gm, '// Doc.\nfunction'));
  const text = filler('step', 200);
  const { model, repo } = await project([documenting], { 'src/text.js': text });
  const branch = await repo.ok('each', '--parts', '--context', '1500', 'Add comments', 'src/text.js');
  expect(repo.show(branch, 'src/text.js')).toBe(text.replace(/^function/gm, '// Doc.\nfunction'));
  expect([repo.git('rev-list', '--count', `main..${branch}`), model.requests.length > 10]).toEqual(['1', true]);
});

test('AGENTS.md goes along from the root down, unless it is too large or switched off, and is not writable', async () => {
  const rules = { 'AGENTS.md': 'root rule\n', 'src/AGENTS.md': 'inner rule\n', 'test/AGENTS.md': 'other rule\n' };
  const { repo } = await project([whole('src/AGENTS.md', 'none\n')], rules);
  await repo.ok('pile', 'add', 'src/other.js');
  expect(await repo.ok('tmpl', 'x')).toMatch(/root rule[^]*inner rule/);
  expect(await repo.ok('tmpl', 'x')).not.toContain('other rule');
  expect(await repo.ok('tmpl', '--rules', 'none', 'x')).not.toContain(' rule\n');
  expect((await repo.agent('run', 'x', 'src/other.js')).code).toBe(5);
  repo.write({ 'AGENTS.md': 'root rule\n'.repeat(500) });
  expect(await repo.agent('tmpl', 'x')).toMatchObject({
    stdout: expect.not.stringContaining('root rule'),
    stderr: expect.stringContaining('left out'),
  });
});

test('completion offers the definitions of a file', async () => {
  const { repo } = await project([]);
  expect(await repo.ok('completion', '--words', '--', 'run', 'x', 'src/text.js::sho')).toBe('src/text.js::shorten');
});

test('a file whose lines end in CR alone has no parts, and the error says so', async () => {
  const repo = repository({ 'src/a.py': 'def one():\r    pass\r\rdef two():\r    pass\r' });
  expect(await repo.agent('pile', 'add', 'src/a.py::two')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('CR alone'),
  });
});

test('a look-up does not widen the part that the user named', async () => {
  const small = `${SHORTEN}\nconst other = 1;\n`;
  const { model, repo } = await project(['NEED: src/text.js', FIXED], { 'src/text.js': small });
  const branch = await repo.ok('run', '--find', ASKED, 'src/text.js::shorten');
  expect(model.requests[1].messages[1].content).toMatch(/read-only="true">[^<]*const other/);
  expect(repo.show(branch, 'src/text.js')).toBe(small.replace('= 60', '= 70'));
});

test('--tries goes on after a first try whose stream is dropped', async () => {
  const { repo } = await project([(_, response) => void response.writeHead(200).end(), FIXED]);
  expect(await repo.json('run', '--tries', '2', ASKED, 'src/text.js::shorten')).toMatchObject({
    files: ['src/text.js'],
  });
});

test.each([
  [['src/text.js', 'Add doc comments'], 'comes first, in quotes'],
  [['Add', 'doc', 'comments'], 'comes first, in quotes'],
  [['x', 'src/text.js:shorten'], 'src/text.js::shorten'],
])('run %j says what was probably meant', async (args, hint) => {
  const { repo } = await project([]);
  expect(await repo.agent('run', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) });
});

test('status sends a user without a model to setup', async () => {
  expect(await repository(FILES).ok('status')).toMatch(/none is set up[^]*Next: git agent setup$/);
});

test.each([
  ['found', ['--find', 'Raise the colour']],
  ['named whole', ['Raise the colour', 'src/other.js']],
])('the lines of --with stay read-only in a file that is %s', async (_, words) => {
  const text = 'exports.shade = 1;\nexports.colour = 1;\n';
  const replies = [edit('src/other.js', 'exports.shade = 1;\n', 'exports.shade = 2;\n')];
  const { repo } = await project([...replies, edit('src/other.js', 'exports.colour = 1;\n', 'exports.colour = 2;\n')], {
    'src/other.js': text,
  });
  const branch = await repo.ok('run', ...words, '--with', 'src/other.js:1-1');
  expect(repo.show(branch, 'src/other.js')).toBe(text.replace('colour = 1', 'colour = 2'));
});

describe('a file that finding cannot search', () => {
  const code = '# café\ndef moor_vessel(rope):\n    return rope\n';
  const decoy = { 'src/quay.py': 'def vessel_rope(rope):\n    return rope  # moor\n' };

  test.each([
    ['is not valid UTF-8', Buffer.from(code, 'latin1')],
    ['is binary, or text in UTF-16', Buffer.from(`\ufeff${code}`, 'utf16le')],
    ['is larger than 1 MiB', `${'x = 1\n'.repeat(200_000)}${code}`],
  ])('is named before any request if it %s', async (cause, content) => {
    const { model, repo } = await project([], { ...decoy, 'src/old.py': content });
    expect(await repo.agent('run', '--find', 'moor_vessel should coil the rope')).toMatchObject({
      code: 5,
      stderr: expect.stringContaining(`src/old.py defines moor_vessel, but it ${cause}`),
    });
    expect(model.requests).toEqual([]);
    expect(await repo.ok('find', '--limit', '1', 'vessel_rope should coil the rope')).toBe('0: src/quay.py');
  });
});

test('find gives the source, and none of its compiled or vendored twins', async () => {
  const code = 'export function gateNotice() {\n  return "Gate is shut";\n}\n';
  const twins = ['lib/gate.js', '_vendor/gate.js', 'copied/gate.js', 'made/gate.js'].map((path) => [path, code]);
  const repo = repository({
    ...Object.fromEntries(twins),
    'source/notices.ts': code,
    'tsconfig.json': '{ "compilerOptions": { "outDir": "lib" } }',
    '.gitattributes': 'copied/** linguist-vendored\nmade/** linguist-generated\n',
  });
  expect(await repo.ok('find', 'gateNotice should not say "Gate is shut"')).toBe('0: source/notices.ts');
});

test.each([
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
])('a log in %s serves find -, run --find - and --attach', async (_, encode) => {
  const { model, repo } = await project(Array(2).fill(whole('src/other.js', 'exports.colour = 2;\n')));
  const input = encode('Échec: wrong hue\r\n    at /ci/src/other.js:1:9\r\n');
  expect(await repo.ok('find', '--limit', '1', '-', { input })).toBe('0: src/other.js');
  await repo.ok('run', '--find', '-', { input });
  await repo.ok('run', '--attach', '-', 'Set the colour to 2', 'src/other.js', { input });
  expect(model.requests.map((request) => JSON.stringify(request).includes('chec: wrong hue'))).toEqual([true, true]);
});
