import { applyRefactoring } from '../../src/flows/refactor/apply';
import { effectsOver, lines, refusal } from './refactor';

const TEXT = lines(
  'class Road:',
  '    def fee(self): pass',
  'class Bank:',
  '    def fee(self): pass',
  'a().fee()',
  'b().fee()',
);
const [road, bank, first, second] = Array.from(TEXT.matchAll(/fee/g), ({ index }) => index);

/** `groups` are the places that the scripted server takes for one symbol. */
function renameWith(groups) {
  const references = async (_, { path, offset }) =>
    (groups().find((group) => group.includes(offset)) ?? []).map((start) => ({ path, start, end: start + 3 }));
  const server = { language: 'python', references };
  const fx = { ...effectsOver({ 'a.py': TEXT }), languages: { serverFor: () => server } };
  return applyRefactoring(fx, { kind: 'renameSymbol', name: 'Road.fee', newName: 'toll' }, { diffs: [] });
}

test("a server tells uses from a namesake's", async () => {
  const { diffs } = await renameWith(() => [
    [road, first],
    [bank, second],
  ]);
  expect(diffs[0].after).toBe(TEXT.replace('fee', 'toll').replace('a().fee', 'a().toll'));
});

test('a use that the server cannot place still stops the rename', () =>
  expect(renameWith(() => [[road, first], [bank]])).rejects.toMatchObject(
    refusal('reply', /:\na\.py:6: b\(\)\.fee\(\)$/),
  ));

test('a server that fails settles nothing', () =>
  expect(
    renameWith(() => {
      throw new Error('crashed');
    }),
  ).rejects.toMatchObject(refusal('reply', /a\.py:5.*\na\.py:6/)));
