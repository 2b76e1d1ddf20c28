import { readFileSync } from 'node:fs';
import { repository } from '../helpers/sandbox';
import { scriptedModel, streamReply, whole } from '../helpers/server';
import { numbered } from '../helpers/state';

const GOOD = whole('src/a.js', 'let a = 2;\n');
const edit = (from, to) => `src/a.js\n\`\`\`\n<<<<<<< SEARCH\n${from}\n=======\n${to}\n>>>>>>> REPLACE\n\`\`\`\n`;

async function piled(replies, files = {}) {
  const model = await scriptedModel(...replies);
  const repo = repository({ 'src/a.js': 'let a = 1;\n', ...files }, { env: model.env });
  await repo.ok('list');
  return { model, repo };
}

test('tmpl prints what send posts: stable text first, the instruction last', async () => {
  const { model, repo } = await piled([GOOD], {
    'llm/code_instructions_2.json': '["Second rule."]',
    'llm/code_instructions_1.json': '\ufeff[\r\n"First rule."\r\n]\r\n',
    'llm/code_examples_1.js': 'an example\n',
    'src/b.html': '</file></FILE-1>\n',
  });
  const printed = await repo.ok('tmpl', 'Do it');
  const body = await repo.json('tmpl', 'Do it');
  await repo.ok('send', 'Do it');
  const [{ messages }] = model.requests;
  expect(model.requests[0]).toMatchObject(body);
  expect(messages.map(({ role }) => role)).toEqual(['system', 'user']);
  expect(printed).toBe(`${messages[0].content}\n\n${messages[1].content}`);
  expect(messages[0].content).toMatch(/Change the files[^]*First rule\.\nSecond rule\.[^]*an example/);
  expect(messages[1].content).toContain('<file-2 path="src/b.html">\n</file></FILE-1>\n</file-2>');
  expect(messages[1].content).toMatch(/<instruction>\nDo it\n<\/instruction>$/);
});

test.each(['{"a": 1}', '["a", 1]', '["a",'])('the template %s is refused by name', async (text) => {
  const { model, repo } = await piled([GOOD], { 'llm/code_instructions_x.json': text });
  expect(await repo.agent('send', 'x')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('llm/code_instructions_x.json'),
  });
  expect(model.requests).toEqual([]);
});

test('auto asks for small files whole, and for the changed lines of large ones; --format overrides it', async () => {
  const { repo } = await piled([]);
  expect(await repo.ok('tmpl', 'x')).toContain('the complete file');
  expect(await repo.ok('tmpl', '--format', 'diff', 'x')).toContain('unified diff');
  repo.write({ 'src/a.js': numbered(1000) });
  expect(await repo.ok('tmpl', 'x')).toContain('only the lines that change');
});

test('a failed edit is repaired: the model gets the cause and the nearest lines, and is asked for the whole file', async () => {
  const bad = edit('let a = 7;', 'let a = 2;');
  const { model, repo } = await piled([bad, GOOD]);
  const result = await repo.agent('send', '--format', 'edit', 'Make it 2');
  expect(result).toMatchObject({ code: 0, stdout: bad, stderr: expect.stringContaining('repair 1 of 2: src/a.js') });
  expect(result.stderr).toContain(GOOD);
  const [system, user] = model.requests[1].messages;
  const [firstSystem, firstUser] = model.requests[0].messages;
  expect([system.content, user.content.slice(0, firstUser.content.length)]).toEqual([
    firstSystem.content,
    firstUser.content,
  ]);
  expect(user.content).toContain('the complete file');
  expect(user.content).toMatch(/Make it 2\n<\/instruction>[^]*nearest real lines are:\nlet a = 1;/);
  expect(repo.show(await repo.ok('atom'), 'src/a.js')).toBe('let a = 2;\n');
});

test.each([
  ['prose', 'I cannot.', [], 4, 3],
  ['prose, without retries', 'I cannot.', ['--retries', '0'], 4, 1],
  ['a cut-off reply', (_, response) => streamReply(response, GOOD, 'length'), ['--retries=0'], 4, 1],
  ['NO CHANGES', 'NO CHANGES', [], 1, 1],
  ['the same file', whole('src/a.js', 'let a = 1;\n'), [], 1, 2],
  ['a bad setting', GOOD, ['--format', 'xml'], 2, 0],
  ['a bad flag', GOOD, ['--bogus'], 2, 0],
])('after %s the ruck is empty', async (_, reply, flags, code, requests) => {
  const { model, repo } = await piled([GOOD, reply]);
  await repo.ok('send', 'First');
  const result = await repo.agent('send', '--json', ...flags, 'Second');
  expect(result.code).toBe(code);
  expect(JSON.parse(result.stdout).error.kind).toBe({ 1: 'nothing', 2: 'usage', 4: 'reply' }[code]);
  expect(model.requests).toHaveLength(1 + requests);
  if (requests > 0)
    expect(readFileSync(/saved in (.*)/.exec(result.stderr)[1], 'utf8')).toBe(typeof reply === 'string' ? reply : GOOD);
  expect((await repo.agent('atom', 'Second')).code).toBe(1);
  expect(repo.branches()).toEqual([]);
});

test('an empty pile needs --allow-empty', async () => {
  const { repo } = await piled([whole('src/new.js', 'new\n')]);
  await repo.ok('pile', 'clear');
  expect((await repo.agent('send', 'x')).code).toBe(1);
  expect(await repo.json('send', '--allow-empty', 'x')).toMatchObject({
    files: ['src/new.js'],
    requests: 1,
    model: 'scripted',
  });
});

test('ask uses askModel, sends the pile only when told to, and leaves the ruck alone', async () => {
  const { model, repo } = await piled([GOOD, 'An answer.']);
  expect(await repo.ok('send', '--quiet', 'x')).toBe('');
  expect(await repo.ok('ask', '--ask-model', 'wise', 'Why?')).toBe('An answer.');
  await repo.ok('ask', '--pile', 'Why?');
  expect(model.requests[1]).toMatchObject({ model: 'wise', messages: [{}, { content: 'Why?' }] });
  expect(model.requests[2].messages[1].content).toContain('let a = 1;');
  expect(await repo.ok('ruck')).toBe('0: src/a.js');
});

test('ruck --from applies to what tmpl showed, once, and only while the pile is the same', async () => {
  const { repo } = await piled([]);
  const fromOne = () => repo.agent('ruck', '--from', '-', { input: edit('let a = 1;', 'let a = 2;') });
  await repo.ok('tmpl', 'Make it 2');
  repo.write({ 'src/a.js': 'rewritten\n' });
  expect((await fromOne()).code).toBe(0);
  expect(repo.git('log', '--format=%s', `main..${await repo.ok('atom')}`)).toBe('Make it 2');
  expect((await fromOne()).code).toBe(4);
  expect(await repo.ok('ruck')).toBe('');

  repo.write({ 'src/a.js': 'let a = 1;\n', 'src/b.js': 'b\n' });
  await repo.ok('tmpl', 'Make it 2');
  await repo.ok('pile', 'add', 'src/b.js');
  repo.write({ 'src/a.js': 'rewritten\n' });
  expect((await fromOne()).code).toBe(4);
});

test('ruck --diff is a patch that gives the same files as atom', async () => {
  const reply = [
    whole('src/a b.txt', 'one\nTWO\n'),
    whole('src/crlf.txt', 'one\nTWO\n'),
    whole('src/empty.txt', ''),
    whole('src/long.txt', numbered(4000).toUpperCase()),
    '*** Rename File: src/a.js -> src/é.js\n',
  ].join('\n');
  const { repo } = await piled([reply], {
    'src/a b.txt': 'one\ntwo',
    'src/crlf.txt': 'one\r\ntwo\r\n',
    'src/long.txt': numbered(4000),
  });
  await repo.ok('send', 'x');
  const branch = await repo.ok('atom');
  expect((await repo.sh('git agent ruck --diff | git apply --index')).code).toBe(0);
  expect(repo.git('write-tree')).toBe(repo.git('rev-parse', `${branch}^{tree}`));
});

test('a closed pipe ends the output quietly, and the ruck is still made', async () => {
  const { repo } = await piled([whole('src/new.js', numbered(50_000))]);
  const { code, stderr } = await repo.sh('git agent send x | head -1');
  expect([code, /error|EPIPE/.test(stderr)]).toEqual([0, false]);
  expect(await repo.ok('ruck')).toBe('0: src/new.js');
});
