import { namesGate } from '../../src/flows/evaluate/names';
import { runGate } from '../helpers/fakes';
import { PROJECTS } from './projects';

async function judge(files, path, old, fresh) {
  expect(files[path]).toContain(old);
  const { findings, doubts } = await runGate(namesGate, files, { [path]: files[path].replace(old, fresh) });
  const show = (level) => (one) => `${level} ${one.path}: ${one.message}`;
  return [...findings.map(show('finding')), ...doubts.map(show('doubt'))].join('\n');
}

describe.each(Object.entries(PROJECTS))('%s', (_, { files, edits }) => {
  test.each(edits)('%s: %j to %j', async (...[path, old, fresh, expected]) => {
    expect(await judge(files, path, old, fresh)).toEqual(expected ? expect.stringMatching(expected) : '');
  });
});
