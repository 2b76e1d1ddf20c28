import { applyToShown } from '../../src/core/reply/parts/apply';
import { followRanges } from '../../src/core/view/follow';
import { grammarFor } from '../../src/core/generate/grammar';
import { edit, whole } from './outcome';

const HEAD = 'import os\n\n\nclass Shop:\n    def open(self):\n        return os.name\n\n';
const PART = '    def price(self, count):\n        total = count * 2\n        return total\n';
const TAIL = '\n    def close(self):\n        return None\n';
const TEXT = HEAD + PART + TAIL;
const NEW = PART.replace('2', '3');
const CHANGED = HEAD + NEW + TAIL;

function applied(reply, { text = TEXT, ranges = [[8, 10]] } = {}) {
  const result = applyToShown(reply, [{ path: 'shop.py', text, readOnly: false, ranges }], 'Triple the price');
  return result.kind === 'changes' ? result.changes[0].text : result.kind;
}
const rewritten = (body, options) => applied(whole('shop.py', body), options);

test.each([
  ['as asked', NEW],
  ['flush left', NEW.replace(/^ {4}/gm, '')],
  ['indented by two', NEW.replace(/^ {8}/gm, '  ').replace(/^ {4}def/, 'def')],
  ['under its class', `class Shop:\n${NEW}`],
  ['with the imports repeated', `import os\n\n${NEW}`],
  ['between dots', `class Shop:\n    # ...\n${NEW}    # ...\n`],
  ['with the whole file around it', CHANGED],
])('a part written %s replaces the part alone', (_, body) => {
  expect(rewritten(body)).toBe(CHANGED);
});

test('a new import goes to the other imports', () => {
  expect(rewritten(`import math\n\n${NEW}`)).toBe(CHANGED.replace('os\n', 'os\nimport math\n'));
});

test('a new method may follow the part', () => {
  const added = '\n    def tax(self):\n        return 1\n';
  expect(rewritten(NEW + added)).toBe(HEAD + NEW + added + TAIL);
});

test('one block may answer for two parts', () => {
  const close = '    def close(self):\n        return 0\n';
  const ranges = [
    [5, 6],
    [12, 13],
  ];
  expect(rewritten(`    def open(self):\n        return os.sep\n\n${close}`, { ranges })).toBe(
    TEXT.replace('os.name', 'os.sep').replace('None', '0'),
  );
});

test('a BOM, CRLF and a missing last newline stay as they are', () => {
  const saved = (text) => `\ufeff${text.replaceAll('\n', '\r\n').trimEnd()}`;
  expect(rewritten(NEW, { text: saved(TEXT) })).toBe(saved(CHANGED));
});

test('an edit applies within the part, though its lines occur outside too', () => {
  const text = `${TEXT}\n    def other(self, count):\n        total = count * 2\n`;
  const reply = edit('shop.py', '        total = count * 2\n', '        total = count * 3\n');
  expect(applied(reply, { text })).toBe(text.replace('2', '3'));
});

test.each([
  ['edits hidden text', edit('shop.py', '        return None\n', '        return 1\n')],
  ['rewrites hidden text', whole('shop.py', CHANGED.replace('None', '1'))],
  ['deletes the file', '*** Delete File: shop.py\n'],
  ['leaves out lines', whole('shop.py', '    def price(self, count):\n        # ... existing code ...\n')],
])('a reply that %s is refused', (_, reply) => {
  expect(applied(reply)).toBe('unusable');
});

test('a part follows its text', () => {
  expect(followRanges(TEXT, `# one\n# two\n${TEXT}`, [[8, 10]])).toEqual([[10, 12]]);
  expect(followRanges(TEXT, TEXT.replace('import os\n', ''), [[8, 10]])).toEqual([[7, 9]]);
});

test("the grammar opens with an indented part's own indentation, and leaves other files free", () => {
  const grammar = (ranges) => grammarFor('whole', '```', [{ path: 'shop.py', text: TEXT, readOnly: false, ranges }]);
  expect(grammar([[8, 10]])).toContain('opening ::= ("File: shop.py\\n```" lang? "\\n    ") [^ \\t\\n0-9]');
  expect([grammar([[4, 10]]), grammar(undefined)].join()).not.toContain('opening');
});

test('a few lines from the middle count only if both ends are known and none is dropped', () => {
  const steps = Array.from({ length: 12 }, (_, at) => `    step(${at})\n`);
  const options = { text: `def walk():\n${steps.join('')}`, ranges: [[1, 13]] };
  expect(rewritten(`${steps[4]}    leap()\n${steps[6]}`, options)).toBe(options.text.replace('step(5)', 'leap()'));
  expect(rewritten(`${steps[4]}    leap()\n${steps[7]}`, options)).toBe('unusable');
});
