import { instructionGate } from '../../src/flows/evaluate/instruction';
import { runGate } from '../helpers/fakes';
import { shown } from './judge';

const NOTICES = `export function late(name) {
  return name + ', ask at the Front Desk.';
}

export function ready() {
  return 'It is at the Front Desk.';
}
`;
const ONE = NOTICES.replace('Front Desk', 'Help Point');
const BOTH = NOTICES.replaceAll('Front Desk', 'Help Point');

function run(instruction, before, after, others = {}, path = 'src/a.js') {
  const files = { [path]: before };
  return runGate(instructionGate, { ...files, ...others }, { [path]: after }, { instruction, shown: shown(files) });
}
const levelOf = ({ findings, doubts }) => (findings.length > 0 ? 'finding' : doubts.length > 0 ? 'doubt' : 'nothing');

test.each([
  ['Replace "Front Desk" with "Help Point" everywhere', 'finding'],
  ['Ersetze „Front Desk“ überall durch „Help Point“', 'finding'],
  ['Remplace « Front Desk » par « Help Point »', 'finding'],
  ["Use 'Help Point', not 'Front Desk'", 'finding'],
  ['Замени «Front Desk» на «Help Point»', 'finding'],
  ['late: "Front Desk" -> "Help Point"', 'doubt'],
  ['Replace the first "Front Desk" with "Help Point"', 'doubt'],
  ['最初の「Front Desk」だけを「Help Point」に変えてください', 'doubt'],
])('old text that remains after %s is a %s', async (instruction, level) => {
  expect((await run(instruction, NOTICES, ONE))[`${level}s`]).toMatchObject([{ path: 'src/a.js', line: 6 }]);
  expect(levelOf(await run(instruction, NOTICES, BOTH))).toBe('nothing');
});

test('old text in other files is listed, and a secret file is not quoted', async () => {
  const others = { 'README.md': '# Help\n\nGo to the Front Desk.\n', '.env': 'PLACE="Front Desk" KEY=hunter2\n' };
  expect(await run('Replace "Front Desk" with "Help Point"', NOTICES, BOTH, others)).toEqual({
    findings: [],
    doubts: [
      { path: 'README.md', line: 3, message: '"Front Desk" is still here, in "Go to the Front Desk."' },
      { path: '.env', line: 1, message: '"Front Desk" is still here' },
    ],
  });
});

test('old text outside the shown part is only a doubt', async () => {
  const files = { 'a.js': NOTICES };
  const input = { instruction: '"Front Desk" -> "Help Point"', shown: [{ ...shown(files)[0], ranges: [[1, 3]] }] };
  expect(levelOf(await runGate(instructionGate, files, { 'a.js': ONE }, input))).toBe('doubt');
});

test.each([
  ['Change "Gate is shut" to "Gate is closed"', 'say("Gate is shut");', 'say("The gate has been locked");', 'finding'],
  ['Change "shut" to "closed"', 'say("shut");', 'say("locked");', 'finding'],
  ['Change "Gate is shut" to "Gate is closed"', 'say("Gate is shut", 1);', 'say("Gate is shut", 2);', 'finding'],
  ['The message should be "No seats are left"', 'say("Full");', 'say("Sorry, we are sold out");', 'finding'],
  ['Throw "the kiln is full" at 9', 'load();', 'if (n > 8) throw Error("The kiln is full!");\nload();', 'finding'],
  ['Throw "the kiln is full" at 9', 'load();', 'if (n > 8) throw Error("no more room");\nload();', 'doubt'],
  ['Print "All done now" at the end', 'load();', 'load();\nend();', 'doubt'],
  ['Add medianWeight(frames)', 'load();', 'load();\nfunction getMedianWeight(f) { return mid(f); }', 'doubt'],
  ['Add medianWeight(frames)', 'load();', 'load();\nfunction medianWeight(f) { return mid(f); }', 'nothing'],
  ['Say "It\'s too late"', 'say("Late");', "say('It\\'s too late');", 'nothing'],
  ['Say "No seats are left"', 'say("Full");', 'say("No seats " +\n  "are left");', 'nothing'],
  ['Say "3 seats are left", with the real count', 'say("Some");', 'say(`${n} seats are left`);', 'nothing'],
  ['slug("Hello World") should give "hello-world"', 'f = (s) => s;', 'f = (s) => s.replace(" ", "-");', 'nothing'],
  ['Change "Save" to "Save all"', 'a("Save");\nb("Saved");', 'a("Save all");\nb("Saved");', 'nothing'],
  ['Swap "left" and "right"', 'a("left");\nx();\nb("right");', 'a("right");\nx();\nb("left");', 'nothing'],
  ['Add "Paste" after "Copy"', 'a("Copy");', 'a("Copy");\na("Paste");', 'nothing'],
  ["Don't crash when the user's name is empty", 'a(n);', 'if (n) a(n);', 'nothing'],
])('%s: %s -> %s gives %s', async (instruction, before, after, level) => {
  expect(levelOf(await run(instruction, `${before}\n`, `${after}\n`))).toBe(level);
});

test.each([
  ['src/tolls.py', 'nothing'],
  ['src/toll.py', 'doubt'],
])('where src/tolls.py is asked for, a new %s gives %s', async (path, level) => {
  const input = { instruction: 'Put the rate in src/tolls.py' };
  expect(levelOf(await runGate(instructionGate, {}, { [path]: 'RATE = 1\n' }, input))).toBe(level);
});
