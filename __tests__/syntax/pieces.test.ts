import fc from 'fast-check';
import { splitLines, textAt } from '../../src/core/text/lines';
import { piecesOf } from '../../src/core/syntax/pieces';
import { syntax } from './real-syntax';

const cut = async (path, text, maxChars) =>
  piecesOf(text, await syntax.outline(path, text), maxChars).map(({ range, names }) => `${range.join('-')} ${names}`);
const body = (indent, lines) => `${indent}total = total + some_number\n`.repeat(lines);

test('a definition is a piece, and small neighbours share one', async () => {
  const text = `import a\n\nA = 1\nB = 2\n\ndef f():\n${body('    ', 20)}\ndef g():\n${body('    ', 20)}`;
  expect(await cut('a.py', text, 3000)).toEqual(['1-4 A,B', '6-26 f', '28-48 g']);
});

test('one that is too long is cut at its members, else at blank lines', async () => {
  const long = body('        ', 15);
  const text = `class A:\n    def f(self):\n${long}\n    def g(self):\n${long}\n${long}`;
  expect(await cut('a.py', text, 700)).toEqual(['1-1 A', '2-17 A.f', '19-34 A.g', '36-50 A.g']);
});

test('other text is cut at headings, but not at those in a code block', async () => {
  const prose = 'Some words.\n'.repeat(20);
  const text = `# One\n\n${prose}\n\`\`\`sh\n\n# Comment\n\`\`\`\n\n${prose}\n# Two\n\n${prose}\n${prose}`;
  expect(await cut('a.md', text, 900)).toEqual(['1-48 ', '50-92 ']);
});

test('pieces hold each line that is not blank once, and fit', async () => {
  const line = fc.constantFrom(
    '',
    '  ',
    'def f():',
    '    x = 1',
    'class A:',
    '    def g(s):',
    '# c',
    'a = 1; b = 2',
    ')',
  );
  const property = fc.asyncProperty(
    fc.array(line, { maxLength: 60, size: 'max' }),
    fc.integer({ min: 1, max: 300 }),
    fc.constantFrom('a.py', 'a.txt'),
    async (rows, maxChars, path) => {
      const text = rows.join('\r\n');
      const lines = splitLines(text);
      const ranges = piecesOf(text, await syntax.outline(path, text), maxChars).map(({ range }) => range);
      const isFilled = (number) => lines[number - 1].trim() !== '';
      const held = ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at));
      expect(held.filter(isFilled)).toEqual(lines.map((_, at) => at + 1).filter(isFilled));
      expect(ranges.flat().every(isFilled)).toBe(true);
      expect(ranges.filter((range) => range[0] < range[1] && textAt(lines, range).length > maxChars)).toEqual([]);
    },
  );
  await fc.assert(property);
});
