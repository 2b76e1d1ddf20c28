import fc from 'fast-check';
import { edit, whole } from '../reply/outcome';
import { judge } from './judge';

const FILE = `# Copyright The Harbour Project
import math

LABEL = 'Café – open'


def berth_fee(length):
    """The fee for one night."""
    return length * 2


def tide(hour):
    # Two tides a day.
    return math.sin(hour / 2)


def crane_time(boxes):
    minutes = boxes * 3  # with the walk back
    return minutes + 5
`;
const RIGHT = FILE.replace('length * 2', 'length * 4');
const reply = (text) => `File: harbour.py\n\`\`\`python\n${text}\`\`\`\n`;
const judged = (text, instruction = 'Double the rate in berth_fee') =>
  judge({ instruction, files: { 'harbour.py': FILE }, reply: text });

const SPOIL_TEXT = [
  (text) => text.replace(/'(.*)'/, '"$1"'),
  (text) => text.replace('é –', 'e -'),
  (text) => text.replace('é', '\\u00e9'),
  (text) => text.replace(/^# Copyright.*\n/, ''),
  (text) => text.replace(/ {4}# Two.*\n/, ''),
  (text) => text.replace(/ {2}# with.*/, ''),
  (text) => text.replace(/ {4}""".*\n/, ''),
  (text) => text.replaceAll('\n\n\n', '\n\n'),
  (text) => text.replace(/^ {4}/gm, '\t'),
  (text) => text.replace('boxes * 3', 'boxes*3'),
  (text) => text.replace(/def tide[^]*?\n\n+/, ''),
  (text) => text.replace(/def crane_time[^]*/, '# Der Rest bleibt.\n'),
  (text) => text.replace('import math\n', ''),
  (text) => text.replace('(hour / 2)', '(hour / 2'),
  (text) => `${text}\n\ndef berth_fee(length):\n    return length * 2\n`,
  (text) => text.replace(/( {4}|\t)return length \* 4\n/, '$&$1return length * 2\n'),
  (text) => `${text}<|endoftext|>\n`,
  (text) => `# harbour.py\n${text}`,
];
const DRAFT = reply(FILE.replace('+ 5', '+ 9'));
const SPOIL_REPLY = [
  (text) => text,
  (text) => `<pondering>\n${DRAFT}No.\n</pondering>\n${text}`,
  (text) => `[REASONING]\n${DRAFT}[/REASONING]\n${text}`,
  (text) => `${text}\nUser: Now slow the crane.\n\nAssistant:\n${DRAFT}`,
  (text) => text.replace('File: harbour.py', 'File: app/harbour.py'),
  (text) => text.replace('File: harbour.py', 'File: harbor.py'),
];

test('a right change in a spoilt reply gives the right change or a refusal', async () => {
  const spoilers = fc.uniqueArray(fc.constantFrom(...SPOIL_TEXT), { maxLength: 3 });
  const property = fc.asyncProperty(spoilers, fc.constantFrom(...SPOIL_REPLY), async (some, wrap) => {
    const { outcome } = await judged(wrap(reply(some.reduce((text, spoil) => spoil(text), RIGHT))));
    expect([{ 'harbour.py': RIGHT }, 'refuse']).toContainEqual(outcome);
  });
  await fc.assert(property, { seed: 12, numRuns: 600 });
});

test('the right change goes through without a word, and a restored one says which lines', async () => {
  expect(await judged(reply(RIGHT))).toMatchObject({ outcome: { 'harbour.py': RIGHT }, notes: [] });
  expect(await judged(reply(SPOIL_TEXT[0](RIGHT)))).toMatchObject({
    outcome: { 'harbour.py': RIGHT },
    notes: [expect.stringMatching(/respelt line 4 .*--no-gates/)],
  });
});

test.each([
  ['in another language', 'tide 関数を削除して、berth_fee を倍にする', RIGHT.replace(/def tide[^]*?\n\n+/, '')],
  ['with no instruction', '', SPOIL_TEXT[0](RIGHT).replace(/def tide[^]*?\n\n+/, '')],
  ['by a rename', 'Call it mooring instead', FILE.replace('berth_fee', 'mooring')],
  [
    'under a new condition',
    'Skip negative counts',
    FILE.replace(/ {4}minutes = .*\n.*\n/, (body) => `    if boxes > 0:\n${body.replace(/^ /gm, '     ')}`),
  ],
])('a change that was meant goes through %s', async (_, instruction, text) => {
  expect((await judged(reply(text), instruction)).outcome).toEqual({ 'harbour.py': text });
});

test('a definition that is still called may not give way to another', async () => {
  const files = {
    'a.py': 'class A:\n    def abort(self):\n        raise Stop()\n\n    def run(self):\n        self.abort()\n',
  };
  const text = edit(
    'a.py',
    '    def abort(self):\n        raise Stop()\n',
    '    class Abort(Exception):\n        pass\n',
  );
  expect((await judge({ instruction: 'On abort, say Cancelled instead', files, reply: text })).outcome).toBe('refuse');
});

test.each([
  ['a.json', '{"a": 1}\n', '{"a": 1, "a": 2}\n'],
  ['a.yml', 'a: 1\nb: 2\n', 'a: 1\n  c: 3\nb: 2\n'],
  ['a.toml', 'a = 1\n', 'a = one\n'],
  ['a.go', 'package a\n\nvar b = 1\n', 'package a\n\nvar b = (1\n'],
  ['a.hs', 'a = 1\n', 'a = (1\n'],
])('%s must still parse, unless it did not before', async (path, good, bad) => {
  expect((await judge({ files: { [path]: good }, reply: whole(path, bad) })).outcome).toBe('refuse');
  const worse = bad.replace('a', 'c');
  expect((await judge({ files: { [path]: bad }, reply: whole(path, worse) })).outcome).toEqual({ [path]: worse });
});

test('with mixed line endings, 600 new lines leave the old ones alone', async () => {
  const old = Array.from({ length: 40 }, (_, at) => `old ${at}${at % 3 ? '\n' : '\r\n'}`);
  const added = (name) => Array.from({ length: 300 }, (_, at) => `${name} ${at}\n`);
  const text = [...old.slice(0, 5), ...added('one'), ...old.slice(5, 35), ...added('two'), ...old.slice(35)].join('');
  const { outcome } = await judge({
    files: { 'a.txt': old.join('') },
    reply: whole('a.txt', text.replaceAll('\r', '')),
  });
  expect(outcome['a.txt'].match(/^old.*\r?\n/gm)).toEqual(old);
});

test('where only comments are asked for, the code stays as it was', async () => {
  const documented = FILE.replace('def tide', '# The height of the water.\ndef tide');
  const meddled = `${documented.replace('(hour):', '(hour: int):').replace('+ 5', '+ 6')}\n\n# New.\ndef other():\n    pass\n`;
  expect((await judged(reply(meddled), 'Add doc comments. Change no code.')).outcome).toEqual({
    'harbour.py': documented,
  });
  expect((await judged(reply(meddled), 'Add doc comments and type hints')).outcome).toEqual({ 'harbour.py': meddled });
});

test('a shifted docstring or continuation line is put back, also in the function that the task names', async () => {
  const old =
    'def clamp(x):\n    """Limits x.\n\n    >>> clamp(1)\n    1\n    """\n    return min(x,\n               5)\n';
  const right = old.replace('    return', '    assert x\n    return');
  const spoilt = right.replace(/^ {4}(>>>|1|"""$)/gm, '$1').replace('    5)', '5)');
  const files = { 'harbour.py': old };
  const { outcome } = await judge({ instruction: 'Make clamp assert its argument', files, reply: reply(spoilt) });
  expect(outcome).toEqual({ 'harbour.py': right });
});

test.each([
  ['Double the rate in berth_fee', 'one ``night``'],
  ['Double the rate in berth_fee, and use Markdown in its docstring', 'one `night`'],
])("a comment's code marks stay, unless comments are the task: %s", async (instruction, kept) => {
  const marked = (text, words) => text.replace('one night', words);
  const files = { 'harbour.py': marked(FILE, 'one ``night``') };
  const { outcome } = await judge({ instruction, files, reply: reply(marked(RIGHT, 'one `night`')) });
  expect(outcome).toEqual({ 'harbour.py': marked(RIGHT, kept) });
});
