import { needsIn, parseNeed, withoutNeeds } from '../../src/core/generate/needs';
import { makeScope } from '../../src/core/policy/scope';
import { shownText } from '../../src/core/view/extent';
import { createLookUp } from '../../src/flows/locate/look-up';
import { fakeEffects } from '../helpers/fakes';

const steps = (count) =>
  Array.from({ length: count }, (_, at) => `function step${at}(value) {\n  return value + ${at};\n}\n\n`).join('');
const FILES = {
  'src/steps.js': steps(400),
  'src/pay.js': `${steps(100)}function pay(sum) {\n  return sum;\n}\n`,
  'src/cart.js': `${steps(100)}pay(\n  1 +\n  2 +\n  3 +\n  4,\n);\n${steps(9)}repay();\n`,
  'lib/cart.js': '// pay later\r\nlet a = "x.*y";\r\n',
  'test/pay.js': 'function pay() {}\n',
  '.env': 'pay=private-text\n',
};
const [SMALL, AMPLE] = [
  { window: 8192, isAmple: false },
  { window: 128_000, isAmple: true },
];

function lookUp(room, files = FILES, settings = {}) {
  const fx = fakeEffects(files);
  fx.read.kindOf = (path) => (path in files ? 'file' : undefined);
  const mayWrite = (path) => path.startsWith('src/');
  return createLookUp(fx, { scope: makeScope(['src']), settings }, { topic: 'step7', room, mayWrite });
}

async function ask(needs, room = AMPLE, shown = [], files = FILES) {
  const answer = await lookUp(room, files).answer(needs, { files: shown });
  const texts = Object.fromEntries(answer.files.map((file) => [file.path, shownText(file)]));
  return { ...answer, texts, missing: answer.missing.join('\n') };
}

test('every line of a reply is answered, also several for one file', async () => {
  const numbers = [1, 30, 60, 90, 120, 150, 180];
  const { files, texts, missing } = await ask(needsIn(numbers.map((n) => `NEED: src/steps.js::step${n}`).join('\n')));
  expect([files.length, missing]).toEqual([1, '']);
  expect(texts['src/steps.js'].match(/(?<=function step)\d+/g).map(Number)).toEqual(numbers);
});

test('only what was shown is said to be shown above', async () => {
  const { files } = await ask(['src/steps.js::step1']);
  const again = await ask(['src/steps.js::step1', 'src/steps.js::step50'], AMPLE, files);
  expect(again.missing).toBe('src/steps.js::step1: all of it is shown above.');
  expect(again.texts['src/steps.js']).toContain('step50');
});

test('a file comes whole if it fits, and else with exactly the lines that are missing', async () => {
  expect(await ask(['steps.js'])).toMatchObject({ texts: { 'src/steps.js': steps(400) }, missing: '' });
  const { files, texts, missing } = await ask(['src/steps.js'], SMALL);
  const listed = [.../Not shown: lines (.*?)\./.exec(missing)[1].matchAll(/(\d+)-(\d+)/g)].map(([, a, b]) => [+a, +b]);
  const holders = (line) => [...files[0].ranges, ...listed].filter(([a, b]) => a <= line && line <= b).length;
  expect(texts['src/steps.js']).toContain('step7(');
  expect(new Set(Array.from({ length: 400 }, (_, at) => holders(at * 4 + 1)))).toEqual(new Set([1]));
});

test('following what a long range says gets all of it', async () => {
  let [need, text] = ['src/steps.js:1-9999', ''];
  while (need) {
    const { texts, missing } = await ask([need], SMALL);
    text += texts['src/steps.js'];
    need = /: (\S+) did not fit/.exec(missing)?.[1];
  }
  expect(text).toBe(steps(400));
});

test('uses gives each line with the word, a whole call, and nothing of a secret', async () => {
  const { files, texts, missing } = await ask(['uses Till.pay()']);
  expect(files.map(({ path, readOnly }) => [path, readOnly])).toEqual([
    ['src/pay.js', false],
    ['src/cart.js', false],
    ['lib/cart.js', true],
    ['test/pay.js', true],
  ]);
  expect([/ {2}4,\n\);/.test(texts['src/cart.js']), texts['src/cart.js'].includes('repay'), missing]).toEqual([
    true,
    false,
    '',
  ]);
});

test('grep takes fixed text, and a secret answers as if it did not hold it', async () => {
  expect(Object.keys((await ask(['grep x.*y'])).texts)).toEqual(['lib/cart.js']);
  const [held, absent] = await Promise.all([ask(['grep private-text']), ask(['grep private-test'])]);
  expect([held.files, held.missing]).toEqual([[], absent.missing.replace('test', 'text')]);
});

test('a search that does not fit counts and places what it leaves out', async () => {
  const { texts, missing } = await ask(['grep return value'], SMALL);
  const shown = Object.values(texts).join('').split('return value').length - 1;
  expect(missing).toContain(`${609 - shown} of 609 lines`);
  expect(missing).toMatch(/src\/pay.js: 2, 6, .* and 92 more.*PATH:FIRST-LAST/);
});

test.each([
  ['pay', /also defined in test\/pay.js/],
  ['cart.js', /several files.*src\/cart.js, lib\/cart.js/],
  ['src/', /folder.*src\/steps.js, src\/pay.js/],
  ['src/pay.js::pey', /nearest are pay/],
  ['src/pay.js:900-901', /its lines are 1-403/],
  ['repay', /Ask for: uses repay/],
  ['.env', /never shown, since it is a likely secret/],
  ['write src/new.js', /does not exist yet/],
])('NEED: %s says how to go on', async (need, note) => {
  expect((await ask([need])).missing).toMatch(note);
});

test('a file that the model must write and may not stops the run, with the flag', async () => {
  await expect(ask(['write test/pay.js'])).rejects.toMatchObject({
    kind: 'policy',
    hints: [expect.stringContaining('--dir src --dir test')],
  });
});

test('room brings more rounds and the full offer, and agent.lookups overrules it', () => {
  expect(lookUp(SMALL)).toMatchObject({ rounds: 3, offer: undefined });
  expect(lookUp(AMPLE)).toMatchObject({ rounds: 10, offer: expect.stringContaining('NEED: grep TEXT') });
  expect(lookUp(AMPLE, FILES, { lookups: 0 })).toMatchObject({ rounds: 0, offer: undefined });
});

test.each([
  ['- **NEED:** `src/a.js`', 'place', 'src/a.js'],
  ['1. NEED: uses `pay`\r', 'uses', 'pay'],
  ['`NEED: grep a * b`', 'grep', 'a * b'],
  ['NEED: grep "no such file"', 'grep', 'no such file'],
  ['NEED: grep mode = "fast"', 'grep', 'mode = "fast"'],
])('%j is read', (line, kind, text) => {
  expect(needsIn(`${line}\n`).map(parseNeed)).toEqual([{ kind, text }]);
});

test('a streamed answer loses its NEED lines, and nothing else', () => {
  const answer = 'NEEDLE first.\n\n- one\n12\n```\nNEED: code\n```\n';
  let shown = '';
  [...`NEED: a.js\n- NEED: uses b\n${answer}`].forEach(withoutNeeds((text) => (shown += text)));
  expect(shown).toBe(answer);
});
