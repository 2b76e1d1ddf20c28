import { describeProblem } from '../../src/core/reply';
import { LIMITS } from '../../src/core/limits';
import { applyReply, edit, problemsOf, whole } from './outcome';

const FILES = { 'a.py': 'one = 1\ntwo = 2\ntwo = 2\n' };
const SHOWN = new Map(Object.entries(FILES));

test('every bad block is reported, in order, with its file', async () => {
  const reply = [
    edit('a.py', 'nine\n', ''),
    edit('a.py', 'one = 1\n', ''),
    edit('b.py', 'one = 1\n', ''),
    edit('a.py', 'two = 2\n', ''),
    'c.py\n```\nhalf',
  ].join('\n');
  expect(await problemsOf(reply, FILES)).toEqual([
    expect.stringMatching(/^a\.py, block 1: .*not in the file/),
    expect.stringMatching(/^b\.py, block 3: .*was not shown/),
    expect.stringMatching(/^a\.py, block 4: .*2 times \(at lines 2, 3\)/),
    expect.stringMatching(/^c\.py, block 5: .*cut off/),
  ]);
});

test.each(['line 50\nline fifty-one\n', 'line  = 50;\n'])(
  '%j is answered with the nearest real lines',
  async (search) => {
    const text = Array.from({ length: 99 }, (_, at) => `line ${at}\n`).join('');
    expect(await applyReply(edit('f.txt', search, 'x\n'), new Map([['f.txt', text]]))).toMatchObject({
      problems: [{ nearest: expect.stringMatching(/^line 48\nline 49\nline 50\nline 51\n/) }],
    });
  },
);

test('the size limit counts bytes', async () => {
  expect(await problemsOf('é'.repeat(LIMITS.replyBytes / 2 + 1), FILES)).toEqual(['the reply is larger than 16 MiB']);
});

test('a problem is described on one line, whatever the path holds', async () => {
  expect(describeProblem({ path: 'a\n\x1b[2J', reason: 'bad', nearest: 'x' })).toBe('a\uFFFD\uFFFD[2J: bad');
});

test('a rename says where it came from, and a diff what mode it sets', async () => {
  const reply = 'diff --git a/a.py b/b.py\nold mode 100644\nnew mode 100755\nrename from a.py\nrename to b.py\n';
  expect(await applyReply(reply, SHOWN)).toEqual({
    kind: 'changes',
    changes: [
      { path: 'a.py', text: null },
      { path: 'b.py', text: FILES['a.py'], mode: '100755', renamedFrom: 'a.py' },
    ],
  });
});

test('thousands of blocks that contradict an edit cost one comparison, and give one problem', async () => {
  const reply = edit('a.py', 'one = 1\n', 'one = 2\n') + whole('a.py', 'one = 3\n').repeat(3600);
  expect(await problemsOf(reply, FILES)).toEqual([expect.stringContaining('a different text')]);
});

test.each([
  [
    `<think>Hm, the first.</think>\nHere it is:\n${edit('a.py', 'one = 1\n', '')}I could not reach b.py from here.`,
    'changes',
    ['I could not reach b.py from here.'],
  ],
  [`<scratchpad>\nMaybe the first.\n</scratchpad>\n${edit('a.py', 'one = 1\n', '')}`, 'changes', undefined],
  ['NO CHANGES\n\nThe test is wrong, not the code.', 'unchanged', ['The test is wrong, not the code.']],
  ['The test is wrong. NO CHANGES', 'unchanged', ['The test is wrong.']],
])('the remarks of %j', async (reply, kind, remarks) => {
  const result = await applyReply(reply, SHOWN);
  expect([result.kind, result.remarks]).toEqual([kind, remarks]);
});
