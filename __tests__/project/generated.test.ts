import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json';
import { generatedFields, generatedFolders } from '../../scripts/generated';
import { COMMANDS } from '../../src/cli/commands';
import { dashed, listedOptions } from '../../src/commands/manual/facts';
import { splitWords } from '../../src/core/text/quoting';
import { PROJECT } from '../helpers/sandbox';

test.each(['bin', 'man'])('%s/ is what `npm run generate` makes', (name) => {
  const folder = join(PROJECT, name);
  const found = readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), 'utf8')]);
  expect(Object.fromEntries(found)).toEqual(generatedFolders()[name]);
});

test('package.json lists every executable and page', () => {
  expect(manifest).toMatchObject(generatedFields());
});

test.each(COMMANDS)('$name has examples, and they use only the flags that its page lists', (command) => {
  expect(command.examples).not.toEqual([]);
  for (const [line] of command.examples) {
    const [, typed] = line.replace(/ -- .*/, '').match(`git agent ${command.name}([^|)]*)`);
    const flags = splitWords(typed).filter((word) => /^-./.test(word));
    expect(Object.keys(listedOptions(command)).map(dashed)).toEqual(expect.arrayContaining(flags));
  }
});
