import { streamReply, whole } from '../helpers/server';
import { answer, chatServer, project } from './support';

const FILES = 60;
const JOBS = 12;
const files = Object.fromEntries(Array.from({ length: FILES }, (_, index) => [`src/many/${index}.txt`, 'old\n']));
const each = (url) => project(url, {}, files).agent('each', 'Say new', 'src/many', '--jobs', `${JOBS}`);

function editsItsFile(response, { messages }) {
  streamReply(response, whole(/src\/many\/\d+\.txt/.exec(messages.at(-1).content)[0], 'new\n'));
}

test('many requests share what is learnt, and their connections', async () => {
  const { url, seen, chats } = await chatServer((response, body) =>
    body.stream_options ? answer(400, 'unknown field stream_options')(response) : editsItsFile(response, body),
  );
  expect(await each(url)).toMatchObject({ code: 0, stderr: expect.not.stringContaining('Warning') });
  expect(seen.length - chats().length).toBe(3);
  expect(chats().length).toBeLessThanOrEqual(FILES + JOBS);
  expect(new Set(seen.map(({ port }) => port)).size).toBeLessThanOrEqual(JOBS);
});

test('a rate limit that lets some through fails none', async () => {
  let count = 0;
  const { url } = await chatServer((response, body) =>
    count++ % 3 ? answer(429, 'slow down', { 'retry-after-ms': '20' })(response) : editsItsFile(response, body),
  );
  expect((await each(url)).code).toBe(0);
});

test('a refused key stops the rest', async () => {
  const { url, chats } = await chatServer(answer(401, 'who are you'));
  expect((await each(url)).code).toBe(3);
  expect(chats().length).toBeLessThanOrEqual(JOBS);
});
