import { companionsOf } from '../../src/core/locate/companions';
import { shareRoom } from '../../src/core/locate/shares';
import { makeScope } from '../../src/core/policy/scope';
import { refuseHalfChange } from '../../src/flows/locate/unwritable';

const LISTED = ['src/pay.py', 'tests/test_cart.py', 'tests/test_pay.py', 'docs/pay.md', 'README.md', 'CHANGES.rst'];

async function refused(instruction, { dirs = ['src'], listed = LISTED, text = '' } = {}) {
  const read = {
    filesIn: async () => listed,
    kindOf: (path) => listed.some((own) => own.startsWith(`${path}/`)) && 'folder',
  };
  const view = { files: [{ path: listed[0], text, readOnly: false }] };
  return refuseHalfChange({ read }, makeScope(dirs), instruction, view).then(
    () => [],
    ({ message }) => message.match(/^\S+/gm),
  );
}

test.each([
  ['Write tests for pay', ['tests/test_pay.py']],
  ['Round the sum, and add a regression test.', ['tests/test_pay.py']],
  ['Add refunds, with a test, docs and changelog', ['tests/test_pay.py', 'CHANGES.rst', 'docs/pay.md']],
  ['Round the sum and update the README', ['README.md']],
  ['Add a case for zero to tests/test_cart.py', ['tests/test_cart.py']],
  ['Create docs/refunds.md', ['docs/refunds.md']],
  ['Make the tests pass', []],
  ['Make tests/test_pay.py pass, as docs/pay.md describes', []],
  ['Round the sum. Do not add tests.', []],
  ['Add a test mode', []],
  ['Add docs to pay', []],
  ['pay crashes with tests in a subfolder', []],
  ['Change the hint to "add a test"', []],
  ['Add support to Node.js', []],
])('%s stops for %j', async (instruction, paths) => {
  expect(await refused(instruction)).toEqual(paths);
});

test.each([
  ['the folder is writable', { dirs: ['src', 'tests'] }],
  ['tests stand beside the code', { listed: ['src/pay.go', 'src/cart_test.go', 'tests/all_test.go'] }],
  ['the file holds its tests', { listed: ['src/pay.rs', 'tests/pay.rs'], text: '#[cfg(test)]\nmod tests {}\n' }],
  ['there are none yet', { listed: ['src/pay.py'] }],
])('tests may be asked for where %s', async (_, options) => {
  expect(await refused('Write tests for pay', options)).toEqual([]);
});

test("a file's own test and its package's changelog come first", () => {
  const listed = [
    'CHANGELOG.md',
    'a/CHANGELOG.md',
    'b/CHANGELOG.md',
    'a/test/x.test.js',
    'b/test/y.test.js',
    'b/test/x.test.js',
  ];
  expect(['test', 'changelog'].map((kind) => companionsOf(kind, 'b/src/x.js', listed)[0])).toEqual([
    'b/test/x.test.js',
    'b/CHANGELOG.md',
  ]);
});

test('small files get their whole size, and large ones share the rest by their scores', () => {
  const file = (path, score, chars) => ({ path, score, chars, required: false });
  const shares = shareRoom([file('a.js', 1, 90_000), file('b.js', 0.8, 90_000), file('c.js', 0.3, 900)], 150_000);
  expect([...shares.values()].map((share) => Math.round(share / 1000))).toEqual([90, 26, 1]);
  const tight = shareRoom([file('a.js', 1, 90_000), file('b.js', 0.8, 90_000)], 20_000);
  expect(tight.get('a.js') + tight.get('b.js')).toBeCloseTo(20_000);
});
