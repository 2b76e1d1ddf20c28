import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { applyReply, outcomeOf, problemsOf, type Tree } from './outcome';

const root = mkdtempSync(join(tmpdir(), 'git-agent-diffs-'));
afterAll(() => rmSync(root, { recursive: true }));

const env = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_DIR: join(root, 'git'),
  GIT_WORK_TREE: join(root, 'tree'),
};
const git = (...args: string[]): string => execFileSync('git', args, { env, cwd: root, encoding: 'utf8' });

function writeTree(files: Tree, executable = ''): string {
  rmSync(env.GIT_WORK_TREE, { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) {
    const file = join(env.GIT_WORK_TREE, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: path === executable ? 0o755 : 0o644 });
  }
  git('init', '--quiet');
  git('add', '--all');
  return git('write-tree').trim();
}

const gitDiff = (before: Tree, after: Tree, ...flags: string[]): string =>
  git('diff', ...flags, writeTree(before), writeTree(after));

async function rebuild(reply: string, before: Tree): Promise<Tree | string[]> {
  const outcome = await outcomeOf(reply, before);
  if (typeof outcome === 'string') return problemsOf(reply, before);
  return Object.fromEntries(
    Object.entries({ ...before, ...outcome }).filter((entry): entry is [string, string] => entry[1] !== null),
  );
}

const spoilStarts = (patch: string): string => patch.replace(/^@@ -\d+(,\d+)? \+\d+/gm, '@@ -9000$1 +9000');
const spoilAll = (patch: string): string => patch.replace(/^@@ -.*? @@/gm, '@@ -9000,1 +9000,1 @@');

const numbered = (word: string): string => Array.from({ length: 30 }, (_, at) => `${word} ${at}\n`).join('');
const LONG = numbered('line');
const EDITED = LONG.replace('line 3\n', 'three\n').replace('line 25\n', '');
const OWN_SOURCES: Tree = Object.fromEntries(
  [...readdirSync(__dirname), '../fixtures/replies.json', '../../docs/formats.md'].map((name) => [
    name.replaceAll('../', ''),
    readFileSync(join(__dirname, name), 'utf8'),
  ]),
);
const MARKERS =
  '--- a/x\n+++ b/x\n@@ -1 +1 @@\n-- a\n++ b\n```\n<<<<<<< SEARCH\n=======\n>>>>>>> REPLACE\n*** End Patch\n</think>\n</file>\n// ...\n';

// prettier-ignore
const HISTORIES: [string, Tree, Tree][] = [
  ['edits, a creation and a deletion', { a: LONG, b: 'gone\n' }, { a: EDITED, 'd/c': 'new\n' }],
  ['renames', { a: LONG, 'b c': numbered('other') }, { 'd/a': EDITED, 'e b/f': numbered('other') }],
  ['quoted paths', { 'é "q"\t.txt': LONG, 'a b': '1\n', 'ü': numbered('u') }, { 'é "q"\t.txt': EDITED, 'a b': '2\n', '日本\\': numbered('u') }],
  ['folders named like prefixes', { 'a/x': '1\n', x: '1\n' }, { 'a/x': '2\n', x: '1\n', 'b/x': '3\n' }],
  ['a new file with the base name of another', { 'd/x': '1\n', 'd/y': '1\n' }, { 'd/x': '1\n', 'd/y': '1\n', x: '2\n', y: '' }],
  ['a file that becomes a folder', { a: '1\n' }, { 'a/b': '2\n' }],
  ['empty files', { a: '', b: '1\n', z: '' }, { a: '2\n', b: '' }],
  ['CRLF', { a: LONG.replaceAll('\n', '\r\n') }, { a: EDITED.replaceAll('\n', '\r\n'), b: 'x\r\ny\r\n' }],
  ['changed line endings', { a: '1\n2\n', b: '1\r\n2\r\n', c: '1\r\n2\n3\r\n' }, { a: '1\r\n2\r\n', b: '1\n2\n', c: '1\r\nx\n2\ny\r\n3\r\n' }],
  ['final newlines', { a: '1', b: '1\n', c: '1\n2', d: '1\r', e: '0\r\n1' }, { a: '1\n', b: '1', c: '1\n', d: '2\r', e: '2\r\n1' }],
  ['byte order marks', { a: '\uFEFF1\n', b: '1\n', c: '\uFEFF1\n2\n', d: '\uFEFF1\n', e: '\uFEFF' }, { a: '1\n', b: '\uFEFF1\n', c: '\uFEFF1\n3\n', d: '0\n\uFEFF1\n', e: '5\n', f: '\uFEFF4' }],
  ['reply syntax as content', { a: MARKERS, b: LONG, c: `${LONG}${MARKERS}` }, { a: `1\n${MARKERS}2\n`, b: LONG.replace('line 9\n', MARKERS), c: LONG, d: MARKERS }],
  ['real comments with dots', { a: LONG }, { a: LONG.replace('line 4\nline 5\n', '// ...\n').replace('line 20\n', '// ... and the rest\nf();\n') }],
  ['these tests, added', { a: '' }, { a: '', ...OWN_SOURCES }],
  ['these tests, edited', OWN_SOURCES, Object.fromEntries(Object.entries(OWN_SOURCES).map(([path, text]) => [path, text.replaceAll('SEARCH', 'SEEK')]))],
];

test.each(HISTORIES)('git diff rebuilds %s', async (_, before, after) => {
  const patch = gitDiff(before, after);
  const replies = [patch, patch.slice(0, -1), `\`\`\`diff\n${patch}\`\`\`\n`, spoilStarts(patch), spoilAll(patch)];
  for (const reply of replies) {
    expect(await problemsOf(reply, before)).toEqual([]);
    expect(await rebuild(reply, before)).toEqual(after);
  }
});

test.each(['-U0', '--no-prefix', '--find-copies-harder', '--break-rewrites'])(
  'git diff %s rebuilds the tree',
  async (flag) => {
    const before = { a: LONG, b: numbered('b') };
    const after = { a: `0\n${EDITED}end\n`, b: numbered('c'), copy: `${LONG}more\n` };
    expect(await rebuild(gitDiff(before, after, flag), before)).toEqual(after);
  },
);

test('a hunk that fits two places needs its true number', async () => {
  const [before, after] = [{ a: LONG + LONG }, { a: LONG + LONG.replace('line 9\n', '') }];
  const patch = gitDiff(before, after);
  expect(await rebuild(patch, before)).toEqual(after);
  expect(await rebuild(spoilStarts(patch), before)).toEqual([expect.stringContaining('occur 2 times')]);
});

test('a mode change alone is a change', async () => {
  const patch = git('diff', writeTree({ 'a b': '1\n' }), writeTree({ 'a b': '1\n' }, 'a b'));
  expect(await applyReply(patch, new Map([['a b', '1\n']]))).toEqual({
    kind: 'changes',
    changes: [{ path: 'a b', text: '1\n', mode: '100755' }],
  });
});

test('a diff cut at any line is refused, unless the cut falls between hunks', async () => {
  const before = { a: LONG, z: '1\n2\n' };
  const lines = gitDiff(before, { a: EDITED, n: 'x\ny\n' }).split(/^/m);
  const outcomes = await Promise.all(lines.map((_, at) => outcomeOf(lines.slice(0, at).join(''), before)));
  const nextLines = lines.filter((_, at) => outcomes[at] !== 'refuse');
  expect(nextLines.map((line) => line.slice(0, 4))).toEqual(['@@ -', 'diff', 'diff']);
});
