import { readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository, Sandbox, scratch } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';

const PRIVATE = 'private-text';
const REPLY = whole('a.txt', 'one\ntwo\n');
const FORCEABLE = ['.env', 'id_ed25519', 'deploy.txt', 'ignored.log', 'vault.enc'];
const NEVER = ['link.txt', 'linked/target.txt', 'image.bin', 'latin.txt', '.git/private'];

async function withPrivateFiles() {
  const model = await scriptedModel(REPLY);
  const elsewhere = new Sandbox().write({ 'target.txt': PRIVATE });
  const repo = repository(
    {
      'a.txt': 'one\n',
      '.gitignore': '*.log\n',
      '.gitattributes': '*.enc filter=vault\n',
      '.env': PRIVATE,
      id_ed25519: PRIVATE,
      'deploy.txt': ['-----BEGIN RSA PRIVATE KEY-----', PRIVATE].join('\n'),
      'ignored.log': PRIVATE,
      'vault.enc': PRIVATE,
      'image.bin': `\0${PRIVATE}`,
      'latin.txt': Buffer.from(`\xe9${PRIVATE}`, 'latin1'),
      '.git/private': PRIVATE,
    },
    { env: model.env },
  );
  symlinkSync(elsewhere.path('target.txt'), repo.path('link.txt'));
  symlinkSync(elsewhere.root, repo.path('linked'));
  return { model, repo, elsewhere };
}

test.each([
  ['list and send', 'git agent list && git agent send Add'],
  ['pile add and ask', 'git agent pile add . && git agent ask --pile Why'],
  ['paths on stdin', 'find . -type f -o -type l | git agent pile add - && git agent send Add'],
  ['run', 'git agent run Add .'],
  ['--with', 'git agent run --with . Add a.txt'],
  ['each', 'git agent each Add .'],
])('private files stay home through %s, and are reported', async (_, script) => {
  const { model, repo } = await withPrivateFiles();
  const { stderr } = await repo.sh(script);
  expect(model.sent()).toContain('a.txt');
  expect(model.sent()).not.toContain(PRIVATE);
  for (const path of ['.env', 'id_ed25519', 'deploy.txt', 'vault.enc', 'link.txt', 'image.bin', 'latin.txt'])
    expect(stderr).toContain(path);
});

test.each([
  ['fix', `git agent fix --retries 0 --check 'grep -q two a.txt || { ls -A; echo a.txt:1: error; exit 1; }'`],
  ['redo', 'git agent run Add . && git agent redo --ask'],
  [
    'review --ask',
    'echo two | tee -a a.txt .env deploy.txt vault.enc && git add -u && git agent review --ask --staged',
  ],
])('private files stay home through %s', async (_, script) => {
  const { model, repo } = await withPrivateFiles();
  expect(await repo.sh(script)).toMatchObject({ code: 0 });
  expect(JSON.stringify(model.requests.at(-1))).toContain('a.txt');
  expect(model.sent()).not.toContain(PRIVATE);
});

test('named outright, each is refused by name', async () => {
  const { model, repo } = await withPrivateFiles();
  const attempts = [
    ...FORCEABLE.flatMap((path) => [
      ['pile', 'add', path],
      ['run', 'Add', 'a.txt', '--with', path],
    ]),
    ...NEVER.map((path) => ['pile', 'add', '--force', path]),
    ...['.env', 'deploy.txt', 'vault.enc'].map((path) => ['ask', 'Why', '--attach', path]),
  ];
  for (const args of attempts) {
    const { code, stderr } = await repo.agent(...args);
    expect({ args, code, stderr }).toEqual({ args, code: 5, stderr: expect.stringContaining(args.at(-1)) });
  }
  expect(model.requests).toEqual([]);
});

test('a replacement character in valid UTF-8 is no reason to skip a file', async () => {
  const repo = repository({ 'valid.txt': 'caf\ufffd\n', 'latin.txt': Buffer.from('caf\xe9\n', 'latin1') });
  expect((await repo.json('list')).map(({ path }) => path)).toEqual(['valid.txt']);
});

test('forced files are sent read-only, and never reach a snapshot', async () => {
  const { model, repo } = await withPrivateFiles();
  repo.write({ '.env': `${PRIVATE} and more` });
  const pile = await repo.json('pile', 'add', '--force', 'a.txt', ...FORCEABLE);
  expect(pile.filter(({ readOnly }) => readOnly).map(({ path }) => path)).toEqual(FORCEABLE);
  await repo.ok('send', 'Add');
  expect(model.sent().split(PRIVATE)).toHaveLength(FORCEABLE.length + 1);
  expect((await repo.json('atom')).base).toBe(repo.git('rev-parse', 'main'));
});

test.each([
  ['a symlink', 'd/target.txt', (elsewhere) => elsewhere.path('target.txt')],
  ['a file beneath a symlink', 'd', (elsewhere) => elsewhere.root],
])('a piled file that has become %s is not sent', async (_, replaced, target) => {
  const { model, repo, elsewhere } = await withPrivateFiles();
  await repo.write({ 'd/target.txt': 'public\n' }).ok('pile', 'add', 'd/target.txt');
  rmSync(repo.path(replaced), { recursive: true });
  symlinkSync(target(elsewhere), repo.path(replaced));
  for (const args of [
    ['send', 'Add'],
    ['tmpl', 'Add'],
    ['ask', '--pile', 'Why'],
    ['each', 'Add'],
    ['path', '0'],
  ]) {
    expect(await repo.agent(...args)).toMatchObject({ stdout: '', stderr: expect.stringContaining('symlink') });
  }
  expect(model.requests).toEqual([]);
});

test('a piled file that has become ignored is not sent', async () => {
  const { model, repo } = await withPrivateFiles();
  await repo.write({ 'notes.txt': PRIVATE }).ok('pile', 'add', 'notes.txt');
  repo.write({ '.gitignore': 'notes.txt\n' });
  expect(await repo.agent('send', 'Add')).toMatchObject({ code: 5, stderr: expect.stringContaining('ignored') });
  expect(model.requests).toEqual([]);
});

test('templates obey the same rules', async () => {
  const { model, repo, elsewhere } = await withPrivateFiles();
  const names = ['code_examples_a.log', 'code_examples_b.enc', 'code_examples_c.env'];
  repo.write(Object.fromEntries(names.map((name) => [`llm/${name}`, PRIVATE])));
  symlinkSync(elsewhere.path('target.txt'), repo.path('llm/code_examples_link'));
  const { stderr } = await repo.agent('run', 'Add', 'a.txt');
  for (const name of [...names, 'code_examples_link']) expect(stderr).toContain(name);

  rmSync(repo.path('llm'), { recursive: true });
  symlinkSync(new Sandbox(scratch()).write({ code_examples_a: PRIVATE }).root, repo.path('llm'));
  expect((await repo.agent('run', 'Add', 'a.txt')).stderr).toContain('llm is a symlink');
  expect(model.requests).toHaveLength(2);
  expect(model.sent()).not.toContain(PRIVATE);
});

test('stored replies and the session are private, and only the newest 100 replies are kept', async () => {
  const repo = repository({ 'a.txt': 'one\n' });
  await repo.ok('list');
  await repo.ok('ruck', '--from', '-', { input: REPLY });
  const folder = repo.path('.git/agent/replies');
  const [first] = readdirSync(folder);
  for (const file of [folder, join(folder, first), repo.path('.git/agent/session.json')])
    expect(statSync(file).mode & 0o077).toBe(0);

  for (let count = 100; count < 250; count += 1) writeFileSync(join(folder, `20000101-000000-${count}.txt`), '');
  await repo.ok('ruck', '--from', '-', { input: REPLY });
  expect(readdirSync(folder)).toHaveLength(100);
  expect(readdirSync(folder)).toContain(first);
});
