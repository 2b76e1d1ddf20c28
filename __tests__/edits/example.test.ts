import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { outcomeOf } from './outcome';

const builtIn = (name) => readFileSync(join(__dirname, '../../llm', `${name}.txt`), 'utf8');
const [, PATH, TEXT] = builtIn('example').match(/<file path="(.*)">\n([^]*)<\/file>/);

describe.each(['whole', 'edit', 'lines', 'diff'])("the prompt's example of %s", (format) => {
  const reply = builtIn(format).split('{example}')[1];

  test('is a right answer to its own question', () => {
    expect(outcomeOf(reply, { [PATH]: TEXT })).toEqual({
      [PATH]: TEXT.replace('name)\n\n', 'name)\n    print("Bye")\n\n'),
    });
  });

  test.each([PATH, 'a.py'])('is refused as an answer to any other, as %s', (path) => {
    expect(outcomeOf(reply.replaceAll(PATH, path), { 'a.py': 'x = 1\n' })).toBe('refuse');
  });
});

test('a file is moved by the line that the prompt teaches', () => {
  const line = builtIn('system').match(/"(\*\*\* Move.*?)"/)[1];
  expect(outcomeOf(line, { old: 'x\n' })).toEqual({ old: null, new: 'x\n' });
});
