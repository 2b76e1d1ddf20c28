import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { outcomeOf } from './outcome';

const builtIn = (name) => readFileSync(join(__dirname, '../../llm', `${name}.txt`), 'utf8');
const [PATH, TEXT] = ['hello.py', 'def say_hello(name):\n    print("Hello", name)\n'];

describe.each(['whole', 'edit', 'lines', 'diff'])("the prompt's example of %s", (format) => {
  const reply = builtIn(format).replace(/^.*\n/, '');

  test('is well formed', () => {
    const changed = format === 'edit' ? TEXT.replace('"Hello"', '"Bye"') : `${TEXT}    print("Bye")\n`;
    expect(outcomeOf(reply, { [PATH]: TEXT })).toEqual({ [PATH]: changed });
  });

  test.each([PATH, 'a.py'])('is refused as an answer, as %s', (path) => {
    expect(outcomeOf(reply.replaceAll(PATH, path), { 'a.py': 'x = 1\n' })).toBe('refuse');
  });
});

test('a file is moved by the line that the prompt teaches', () => {
  const line = builtIn('removal').match(/"(\*\*\* Move.*?)"/)[1];
  expect(outcomeOf(line, { old: 'x\n' })).toEqual({ old: null, new: 'x\n' });
});
