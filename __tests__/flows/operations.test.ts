import { mentionedFiles, newFilePaths } from '../../src/core/operations/mentions';
import { REFACTORING_READERS } from '../../src/core/operations/parse';
import { learnPatterns } from '../../src/core/operations/pattern';

test.each([
  ['rename symbol', 'src/rate.py::fee -> toll', { path: 'src/rate.py', name: 'fee', newName: 'toll' }],
  ['rename symbol', 'a.rs::Shop::sell → a.rs::buy', { path: 'a.rs', name: 'Shop::sell', newName: 'buy' }],
  ['rename symbol', '`a.py::Shop.sell` -> `Shop.buy`', { name: 'Shop.sell', newName: 'buy' }],
  ['move symbol', 'a.py::one, two -> b/c.py', { path: 'a.py', names: ['one', 'two'], destination: 'b/c.py' }],
  ['rename symbol', 'a.py::fee -> toll, exported under the old name', { newName: 'toll', keepsExport: true }],
  ['move symbol', 'a.py::one -> a.py::Tolls', { destination: 'a.py', owner: 'Tolls' }],
  ['add parameter', 'a.py::f(log=False)', { name: 'f', parameter: 'log=False', argument: undefined }],
  [
    'add parameter',
    'a.py::f(size=(1, 2)) -> calls pass size=(3, 4) except in tests',
    { parameter: 'size=(1, 2)', argument: 'size=(3, 4)', callers: 'non-tests' },
  ],
])('reads %s: %s', (name, argument, expected) => {
  expect(REFACTORING_READERS.get(name).read(argument)).toMatchObject(expected);
});

test.each([
  ['rename symbol', 'a.py::fee'],
  ['rename symbol', 'a.py::fee -> b.py::toll'],
  ['move symbol', 'fee -> b.py'],
])('refuses %s: %s', (name, argument) => {
  expect(REFACTORING_READERS.get(name).read(argument)).toBeUndefined();
});

test.each([
  ['x = fee(a)', 'x = toll(a)', 'print("fee", fee(b))', 'print("fee", toll(b))'],
  ['x = fee(a)', 'x = toll(a)', 'fee = fee(b)', undefined],
  ['x = fee(a)', 'x = fee(a, log=True)', 'return max(fee(g(1, 2)), 3)', 'return max(fee(g(1, 2), log=True), 3)'],
  ['x = fee(a)', 'x = fee(a, log=True)', 'fee(a, b)', undefined],
  ['x = fee(a)', 'x = fee(a, a.rate)', 'y = fee(b)', undefined],
  ['x = fee(a)', 'x = fee(a, a.rate)', '    x = fee(a)', '    x = fee(a, a.rate)'],
])('after %s became %s, %s becomes %s', (before, after, line, expected) => {
  const [pattern] = learnPatterns(`${before}\n`, `${after}\n`);
  expect(pattern(`${line}\n`)).toBe(expected && `${expected}\n`);
});

test('a file name means the file that the rest of the instruction points at', () => {
  const paths = ['shop/utils.py', 'shop/tax/utils.py', 'shop/tax/rate.py', 'shop/all.py', 'tests/tax/utils.py'];
  const instruction = 'Move all of rate.py into tax/utils, or a new levy.py';
  expect(mentionedFiles(instruction, paths, ['shop/tax/rate.py'])).toEqual(['shop/tax/utils.py', 'shop/tax/rate.py']);
  expect(newFilePaths(instruction, paths, 'shop/tax/rate.py')).toEqual(['shop/tax/levy.py']);
});
