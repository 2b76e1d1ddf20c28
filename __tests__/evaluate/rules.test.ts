import fc from 'fast-check';
import { collateralGate } from '../../src/flows/evaluate/collateral';
import { runGate } from '../helpers/fakes';
import { whole } from '../reply/outcome';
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
const judged = (text, instruction = 'Double berth_fee') =>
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

/** The spoilers that drop only comments and blank lines, which can be restored. */
const HARMLESS = [3, 4, 5, 7].map((at) => SPOIL_TEXT[at]);

test('a spoilt reply gives the right change or a refusal, and the right change if it is spoilt harmlessly', async () => {
  const spoilers = fc.oneof(
    ...[SPOIL_TEXT, HARMLESS].map((all) => fc.uniqueArray(fc.constantFrom(...all), { maxLength: 3 })),
  );
  let harmless = 0;
  const property = fc.asyncProperty(spoilers, fc.constantFrom(...SPOIL_REPLY), async (some, wrap) => {
    const { outcome } = await judged(wrap(reply(some.reduce((text, spoil) => spoil(text), RIGHT))));
    const mustLand = wrap === SPOIL_REPLY[0] && some.every((spoil) => HARMLESS.includes(spoil));
    harmless += Number(mustLand);
    expect([{ 'harbour.py': RIGHT }, ...(mustLand ? [] : ['refuse'])]).toContainEqual(outcome);
  });
  await fc.assert(property, { seed: 12, numRuns: 600 });
  expect(harmless).toBeGreaterThan(40);
});

test('the right change goes through without a word, and a restored one says so', async () => {
  expect(await judged(reply(RIGHT))).toMatchObject({
    outcome: { 'harbour.py': RIGHT },
    notes: [],
    report: { doubts: [] },
  });
  expect(await judged(reply(SPOIL_TEXT[4](RIGHT)))).toMatchObject({
    outcome: { 'harbour.py': RIGHT },
    notes: [expect.stringMatching(/restored comments .*--skip-gate collateral/)],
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

const change = (path, before, after, instruction) =>
  judge({ instruction, files: { [path]: before }, reply: whole(path, after) });

test.each([
  [
    'Document IDs must be lower case',
    'a.py',
    'def key(id):\n    return id\n',
    'def key(id):\n    # IDs are lower case.\n    return id.lower()\n',
  ],
  [
    'Emit strict CSV and bump VERSION',
    'a.py',
    'VERSION = 1\n\n\ndef row(x):\n    return ", ".join(x)\n',
    'VERSION = 2\n\n\ndef row(x):\n    return ",".join(x)\n',
  ],
  [
    'Add a comment count to the summary',
    'a.js',
    'const summary = (p) => `${p.title}`;\n',
    'const summary = (p) => `${p.title} ${p.comments.length}`;\n',
  ],
  [
    'Write the header comments to the log',
    'a.py',
    'def save(h):\n    store(h)\n',
    'def save(h):\n    # For audits.\n    log(h.comments)\n    store(h)\n',
  ],
  [
    'Check all rows, and set N to 2',
    'a.py',
    'N = 1\n\n\ndef f(r):\n    for x in r:\n        g(x)\n        return r\n',
    'N = 2\n\n\ndef f(r):\n    for x in r:\n        g(x)\n    return r\n',
  ],
  ['Drop the TODO, and set N to 2', 'a.py', 'N = 1\nM = 1\n# TODO see to this\nK = 1\n', 'N = 2\nM = 1\nK = 1\n'],
  ['Weg mit den Kommentaren', 'a.py', '# One of them.\nN = 1  # And one more.\n', 'N = 1\n'],
  [
    'Accept a number too',
    'a.d.ts',
    'export class A {\n  f(a: string): A;\n}\n',
    'export class A {\n  f(a: string): A;\n  f(a: number): A;\n}\n',
  ],
  [
    'Accept a number too',
    'a.ts',
    'function f(a: string): A;\nfunction f(a) {\n  g(a);\n}\n',
    'function f(a: string): A;\nfunction f(a: number): A;\nfunction f(a) {\n  g(a);\n}\n',
  ],
  [
    'Accept a number too',
    'A.cs',
    'class A {\n  int F(string a) { return 1; }\n}\n',
    'class A {\n  int F(string a) { return 1; }\n  int F(int a) { return a; }\n}\n',
  ],
  [
    'Let x be set',
    'a.py',
    'class A:\n    @property\n    def x(self):\n        return self._x\n',
    'class A:\n    @property\n    def x(self):\n        return self._x\n\n    @x.setter\n    def x(self, v):\n        self._x = v\n',
  ],
])('a right reply lands as written: %s (%s)', async (instruction, path, before, after) => {
  expect((await change(path, before, after, instruction)).outcome).toEqual({ [path]: after });
});

const NET =
  'def fetch(url):\n    return get(url)\n\n\ndef audit_log(event):\n    LOG.append(event)\n\n\ndef sync(url):\n    return fetch(url)\n';

test.each(['', ' everywhere', ' and remove all unused code', ' überall'])(
  'no word lets a rename drop another function: %s',
  async (words) => {
    const after = NET.replaceAll('fetch', 'download').replace(/def audit_log[^]*?\n\n\n/, '');
    const instruction = `Rename fetch to download${words}`;
    const { findings } = await runGate(collateralGate, { 'net.py': NET }, { 'net.py': after }, { instruction });
    expect(findings).toMatchObject([{ line: 5, message: expect.stringContaining('audit_log') }]);
  },
);

test.each([
  ['a docstring', 'a.py', 'N = 1\n\n\ndef f():\n    """Gives one."""\n    return 1\n', /^ +""".*\n/m],
  ['a directive', 'a.py', 'N = 1\nimport os  # noqa: F401\n', / +# noqa.*/],
  ['a directive', 'a.js', 'N = 1;\nM = 1;\n// eslint-disable-next-line\nK = 1;\n', /^\/\/.*\n/m],
  ['a build tag', 'a.go', '//go:build linux\n\npackage a\n\nconst N = 1\n', /^.*\n\n/],
  ['a blank line in a string', 'a.js', 'N = 1;\na();\nb();\nc();\nd();\nT = `x\n\ny`;\n', /\n(?=\ny)/],
  ['a comment in a string', 'a.py', 'N = 1\nT = """\n# The first part.\nx\n"""\n', /^#.*\n/m],
  ['a comment with no parser', 'a.ini', 'N = 1\nM = 1\n# The last one.\nK = 1\n', /^#.*\n/m],
  ['a rule next to the edit', 'a.css', 'a {\n  N = 1;\n}\n\nb {\n  top: 0;\n}\n', /\nb {[^]*/],
  ['a setting', 'a.toml', 'N = 1\nM = 1\nsize = 128\n', /^size.*\n/m],
])('%s that was dropped is not restored, but refused (%s)', async (_, path, before, dropped) => {
  const after = before.replace('N = 1', 'N = 2').replace(dropped, '');
  expect(await change(path, before, after, 'Set N to 2')).toMatchObject({ outcome: 'refuse', notes: [] });
});

test.each(['Strip comments and double berth_fee', 'No comments, double berth_fee'])(
  'comments are not restored where the instruction may ask for them to go: %s',
  async (instruction) => {
    const { notes } = await judged(reply(SPOIL_TEXT[4](RIGHT)), instruction);
    expect(notes).toEqual([]);
  },
);

test('a restored comment keeps the byte order mark, the line endings and the open last line', async () => {
  const before = '\ufeff# The first one.\r\nM = 1\r\nK = 1  # And the next.\r\nN = 1';
  const { outcome } = await change('a.py', before, 'M = 1\nK = 1\nN = 2\n', 'Set N to 2');
  expect(outcome).toEqual({ 'a.py': before.replace('N = 1', 'N = 2') });
});

test.each([
  ['every row', 'name  price\ntea  4\nfig  2\n'],
  ['the edited row', 'name\tprice\ntea 4\nfig\t2\n'],
  ['a new row', 'name\tprice\ntea\t3\nfig\t2\nnut 4\n'],
])('a table may not lose its tabs in %s', async (_, after) => {
  expect((await change('a.tsv', 'name\tprice\ntea\t3\nfig\t2\n', after, 'Tea costs 4')).outcome).toBe('refuse');
});

test.each([
  ['src/user_list.py', 'src/user-list.py'],
  ['src/user.list.js', 'src/userList.js'],
  ['ci/build.yml', 'ci/build.yaml'],
  ['src/a.js', 'src/a.mjs'],
])('a new file may not stand beside %s as %s, unless it is named', async (old, fresh) => {
  const input = { files: { [old]: 'a = 1\n' }, reply: whole(fresh, 'b = 2\n') };
  const { outcome } = await judge({ ...input, instruction: 'Create a second setting' });
  expect(Object.keys(outcome)).not.toContain(fresh);
  expect((await judge({ ...input, instruction: `Create ${fresh}` })).outcome).toEqual({ [fresh]: 'b = 2\n' });
});

test('without an instruction, a removal is a doubt at the line where it stood', async () => {
  const after = NET.replace(/def audit_log[^]*?\n\n\n/, '');
  expect(await runGate(collateralGate, { 'net.py': NET }, { 'net.py': after })).toEqual({
    findings: [],
    doubts: [{ path: 'net.py', line: 5, message: 'it removes audit_log' }],
  });
});

test('without a parser, a header that comes twice in one block is a double', async () => {
  const block = (name) => `defmodule ${name} do\n  def run(a) do\n    a\n  end\nend\n`;
  const findingsOf = async (text) => (await runGate(collateralGate, { 'a.ex': block('A') }, { 'a.ex': text })).findings;
  expect(await findingsOf(block('A') + block('B'))).toEqual([]);
  expect(await findingsOf(block('A').replace(/end\n$/, '  def run(a) do\n    1\n  end\nend\n'))).toMatchObject([
    { line: 5 },
  ]);
});

test.each([
  ['Skip the vowels', 1],
  ['Skip the vowels, and call it count_consonants', 0],
])('a function that gets a new name under %j draws %i doubt', async (instruction, doubts) => {
  const files = { 'a.py': 'def count(text):\n    return len(text)\n' };
  const reply = 'a.py\n```\ndef count_consonants(text):\n    return len(text.strip("aeiou"))\n```\n';
  expect((await judge({ instruction, files, reply })).report.doubts).toHaveLength(doubts);
});

test.each([
  ['code', 'a.py', 'def total(a,b):  \n    return sum([a,b]) \n\n\nRATE = 2\n', 'spacing'],
  ['a hard line break', 'a.md', 'Total of a,b  \nand more\n\n\nRATE = 2\n', 'quotes or characters'],
])('names white space that is dropped from the end of a line in %s', async (_, path, before, deed) => {
  const after = before.replaceAll(',', ', ').replace(/ +$/gm, '').replace('= 2', '= 4');
  const text = `File: ${path}\n\`\`\`\n${after}\`\`\`\n`;
  const { report } = await judge({ instruction: 'Double RATE', files: { [path]: before }, reply: text });
  const messages = [...report.findings, ...report.doubts].map(({ message }) => message);
  expect(messages).toEqual([expect.stringContaining(`changes the ${deed} of`)]);
});

test.each([
  ['Make first and second return 0', ['it copies second from b.py; change it only there']],
  ['Make first and second return 0, and have second in a.py too', []],
])('an edited definition that is also written into another file, for %j', async (instruction, reasons) => {
  const [first, second] = ['first', 'second'].map((name) => (value) => `def ${name}():\n    return ${value}\n`);
  const block = (path, text) => `File: ${path}\n\`\`\`python\n${text}\`\`\`\n`;
  const reply = block('a.py', `${first(0)}\n${second(0)}`) + block('b.py', second(0));
  const { problems } = await judge({ instruction, files: { 'a.py': first(1), 'b.py': second(2) }, reply });
  expect(problems.map(({ reason }) => reason.replace(/^.*?(?=it copies)/, ''))).toEqual(reasons);
});

describe('a new file beside code that is left as it was', () => {
  const files = { 'prices.py': 'def total(items, tax):\n    return sum(items) * (1 + tax)\n' };
  const rewrite = 'class Cart:\n    def total(self, items, tax):\n        return sum(items) * (1 + tax)\n';
  test.each([
    ['Make it a method of a Cart class', 'cart.py', rewrite, 1],
    ['Have it as a method in cart.py too', 'cart.py', rewrite, 0],
    ['Test it', 'test_cart.py', rewrite, 0],
    ['Add a Cart class', 'cart.py', 'class Cart:\n    items = ()\n', 0],
  ])('%j, answered in %s', async (instruction, path, text, count) => {
    const { report } = await judge({ instruction, files, reply: `File: ${path}\n\`\`\`python\n${text}\`\`\`\n` });
    expect(report.findings).toEqual([]);
    expect(report.doubts.map(({ message }) => message)).toEqual(
      Array(count).fill('this new file repeats code of prices.py, which is left as it was'),
    );
  });
});
