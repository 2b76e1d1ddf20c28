import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { outcomeOf } from './outcome';

const builtIn = (name) => readFileSync(join(__dirname, '../../llm', `${name}.txt`), 'utf8');
const [PATH, TEXT] = ['hello.py', 'def say_hello(name):\n    print("Hello", name)\n'];

describe.each(['whole', 'edit', 'lines', 'diff'])("the prompt's example of %s", (format) => {
  const reply = builtIn(format).replace(/^.*\n/, '');

  test('is well formed', async () => {
    const changed = format === 'edit' ? TEXT.replace('"Hello"', '"Bye"') : `${TEXT}    print("Bye")\n`;
    expect(await outcomeOf(reply, { [PATH]: TEXT })).toEqual({ [PATH]: changed });
  });

  test.each([PATH, 'a.py'])('is refused as an answer, as %s', async (path) => {
    expect(await outcomeOf(reply.replaceAll(PATH, path), { 'a.py': 'x = 1\n' })).toBe('refuse');
  });
});

test("the prompt's example of a short reply is well formed", async () => {
  const text = `${TEXT}    name = name.strip()\n`;
  expect(await outcomeOf(builtIn('short'), { [PATH]: text })).toEqual({
    [PATH]: `${text.replace('Hello', 'Hi')}    print("Bye")\n`,
  });
});

test('a file is moved by the line that the prompt teaches', async () => {
  const line = builtIn('removal').match(/"(\*\*\* Move.*?)"/)[1];
  expect(await outcomeOf(line, { old: 'x\n' })).toEqual({ old: null, new: 'x\n' });
});
