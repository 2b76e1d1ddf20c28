import { essenceOf } from '../../src/core/check/output';
import { choosePlaces } from '../../src/core/locate/places';
import { queryOf } from '../../src/core/locate/query';
import { scannerFor } from '../../src/core/locate/scan';
import { syntax } from '../syntax/real-syntax';

const padding = (line) => Array.from({ length: 300 }, (_, at) => line(at)).join('\n');

/** The definitions that a small window is shown, where every term is as rare as any other. */
async function shownFor(instruction, path, text, hints = [], longestCaller = 400) {
  const query = queryOf(instruction, hints);
  const outline = await syntax.outline(path, text);
  const source = { path, text, outline, score: 1, scan: scannerFor(query)(text), lines: [], required: true };
  const allowance = { chars: 5000, least: 0.45, leastGuess: 0.97, longestCaller };
  const [place] = choosePlaces([source], query, query.terms, allowance);
  return place.names;
}

const PYTHON = `${padding((at) => `def pad${at}():\n    return ${at}\n`)}
def last(rows):
    return rows[-1]

def unrelated():
    pass

def grouped(rows, size):
    """Raises IndexError for an empty sequence, or a size below zero."""
    if size < 0 or not rows:
        raise IndexError("empty sequence, or size below zero")
`;

test.each([
  'last should raise IndexError for an empty sequence',
  'Make last raise IndexError for an empty sequence',
  'Raise IndexError in last for an empty sequence',
  'For an empty sequence, the last function has to raise IndexError',
])('a plain word names a definition by its place in "%s"', async (instruction) => {
  expect(await shownFor(instruction, 'a.py', PYTHON)).toEqual(['last']);
});

test('the same word as prose names nothing', async () => {
  const instruction = 'Raise IndexError for an empty sequence or a last size below zero';
  expect(await shownFor(instruction, 'a.py', PYTHON)).toEqual(['grouped']);
});

const SCRIPT = `var presets = {
  separator: ';',
  maxWidth: 3,
};

${padding((at) => `function pad${at}() {\n  return ${at};\n}\n`)}
function join(a, b) {
  return b + a;
}

function unrelated() {}

function readOptions(options) {
  // The default separator and default width apply when wrapping text.
  return { separator: options.separator ?? presets.separator, width: options.maxWidth ?? presets.maxWidth };
}

function spare() {}

module.exports = {
  join: join,
  joinedStrings: readOptions,
  stringOrder: spare,
};
`;

test.each([
  "The default separator for wrapping text must be ','",
  'Change the default value of maxWidth to 5 when wrapping text',
  'When wrapping text, separator should default to a comma',
])('"%s" is about where the constant is given, not where it is read', async (instruction) => {
  expect(await shownFor(instruction, 'a.js', SCRIPT)).toEqual(['presets']);
});

test('a list of exports gives way to the definition, unless exports are the subject', async () => {
  const hint = 'const both = text.join(a, b);\nassert(both)';
  expect(await shownFor('not ok: joined strings are in order', 'a.js', SCRIPT, [hint])).toEqual(['join']);
  expect(await shownFor('Export the joined strings in order', 'a.js', SCRIPT)).toEqual(['exports']);
});

test.each(['\n', '\r\n'])("pytest's warnings are left out beside a failure, and kept without one", (end) => {
  const warnings = ['=== warnings summary ===', 'conftest.py:8', '  OldWarning: path is deprecated', ''];
  const [failure, summary] = [['=== FAILURES ===', 'E   assert 0 == 1'], ['=== short test summary info ===']];
  expect(essenceOf([...failure, ...warnings, ...summary].join(end))).toBe([...failure, ...summary].join('\n'));
  expect(essenceOf([...warnings, ...summary].join(end))).toContain('path is deprecated');
});

test('a warning beside a failure points at no place', () => {
  const query = queryOf(
    '=== FAILURES ===\ntest_a.py:4: in test_a\n=== warnings summary ===\n  old.py:8: zip_equal is deprecated\n=== 1 failed ===\n',
  );
  expect([query.mentions, query.names.has('zip_equal')]).toEqual([[{ path: 'test_a.py', line: 4 }], false]);
});

test.each([
  'ok 12 parseHost works',
  '    ✓ parseHost works (3 ms)',
  '--- PASS: parseHost (0.00s)',
  'test url::parseHost ... ok',
  'tests/test_url.py::parseHost PASSED   [ 50%]',
])('"%s" is neither searched for nor sent beside a failure', (passed) => {
  const output = `${passed}\r\nnot ok 13 joinPath works\r\n`;
  const { names } = queryOf(output);
  expect([names.has('parseHost'), names.has('joinPath')]).toEqual([false, true]);
  expect(essenceOf(output)).toBe('not ok 13 joinPath works');
  expect(queryOf(`${passed}\n`).names.has('parseHost')).toBe(true);
});

const CHAIN = `def steps(start):
    """Like this:

    >>> print(spare(1))
    """
    return list(each_step(start))

${padding((at) => `def pad${at}():\n    return ${at}\n`)}
def each_step(start):
    yield doubled(start)

def spare(value):
    return value

def doubled(value):
    return value * 3
`;

test('a failing test leads through short functions to what they call, but not to their examples', async () => {
  const [output, hints] = ['assert [3] == [2]', ['got = steps(1)\nassert got == [2]']];
  expect((await shownFor(output, 'a.py', CHAIN, hints)).sort()).toEqual(['doubled', 'each_step', 'steps']);
  expect(await shownFor(output, 'a.py', CHAIN, hints, 20)).toEqual(['steps']);
});

test('an instruction gets the function that it names, and not what that calls', async () => {
  expect(await shownFor('steps should return a tuple', 'a.py', CHAIN)).toEqual(['steps']);
});
