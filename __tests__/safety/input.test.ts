import { repository } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { appending } from '../helpers/state';

const SAVED_AS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a BOM': (text) => `\ufeff${text}`,
  'no final newline': (text) => text.trimEnd(),
};
const FILES = {
  'src/a.txt': 'één\ntwo\n',
  'llm/code_instructions_a.json': '[\n"Be brief."\n]\n',
  'llm/code_examples_a.txt': 'an\nexample\n',
};
const mapValues = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

async function promptOf(files, list) {
  const repo = repository(files);
  await repo.ok('pile', 'add', '-', { input: list });
  return { repo, prompt: await repo.ok('tmpl', 'Add') };
}

test.each(Object.entries(SAVED_AS))(
  'files, templates, lists and replies with %s read like clean ones',
  async (_, save) => {
    const clean = await promptOf(FILES, 'src/a.txt\n');
    const { repo, prompt } = await promptOf(mapValues(FILES, save), save('./src/a.txt \n\n'));
    expect(prompt).toBe(clean.prompt);
    await repo.ok('ruck', '--from', '-', { input: save(whole('src/a.txt', 'één\ntwo\nthree\n')) });
    expect(repo.show(await repo.ok('atom'), 'src/a.txt')).toBe(save('één\ntwo\nthree\n'));
  },
);

test.each([
  ['a piled file', { 'src/b.txt': utf16('one\n') }, ['pile', 'add', 'src/b.txt']],
  ['a template', { 'llm/code_instructions_b.json': utf16('["x"]') }, ['tmpl']],
  ['a reply', { 'reply.txt': utf16(whole('src/b.txt', 'one\n')) }, ['ruck', '--from', 'reply.txt']],
])('%s in UTF-16 is refused by name, with the cause', async (_, files, args) => {
  const { code, stderr } = await repository(files).agent(...args);
  expect(code).toBeGreaterThan(1);
  expect(stderr).toMatch(new RegExp(`${Object.keys(files)[0]} .*UTF-(8|16)`));
});

test.each(['src/', './src', './src//', 'src/.'])('agent.dir=%s means src', async (dir) => {
  expect(await repository({ ...FILES, 'src2/b.txt': 'b\n' }).ok('list', '--dir', dir)).toBe('0: src/a.txt');
});

test.each(['', '/', '/v1/', '/v1/chat/completions'])('a URL that ends in %j reaches the server', async (ending) => {
  const model = await scriptedModel(appending);
  await repository(FILES).ok('run', '--url', model.url.replace(/\/v1$/, ending), 'Add', 'src');
  expect(model.requests).toHaveLength(1);
});
