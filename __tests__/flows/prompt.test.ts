import { readFileSync } from 'node:fs';
import { widenParts } from '../../src/core/view/extent';
import { chooseFormat } from '../../src/core/generate/format';
import { buildPrompt } from '../../src/core/generate/prompt';
import { givenIn } from '../../src/core/task/recipe';

const names = ['system', 'removal', 'whole', 'part', 'short'];
const builtIn = Object.fromEntries(
  names.map((name) => [name, readFileSync(`${__dirname}/../../llm/${name}.txt`, 'utf8')]),
);
const text = 'def one():  # the first\n    pass\nclass Two:\n    def three(self):\n        pass\n';

function promptFor(instruction, extent = {}, format = 'whole') {
  const round = {
    format,
    files: [{ path: 'a.py', text, readOnly: false, ...extent }],
    additions: [],
    constrain: true,
  };
  const templates = { builtIn, instructions: [], examples: [] };
  const scope = { dirs: ['.'], masks: [] };
  return buildPrompt({ ...round, templates, scope, rules: [], attachments: [], earlier: [], instruction }, round);
}

test.each([
  ['Make one return the number 1', {}, true],
  ['Remove the file', { ranges: [[1, 2]] }, false],
  ['Remove the file', { readOnly: true }, false],
])('for "%s" on %j, whether prompt and grammar offer to delete a file is %s', (instruction, extent, offers) => {
  const { user, grammar } = promptFor(instruction, extent);
  expect([user.includes('Delete File'), grammar.includes('Delete File')]).toEqual([offers, offers]);
});

test.each([
  ['Change "the first" to "one"', ['a.py \\"the first\\" -> \\"one\\"']],
  ['After "the first" add "one"', []],
  ['Prefix "the first" with "one"', []],
  ['Set "three" to "3"', []],
  ['Change "  pass" to "return"', []],
])('for %s the grammar offers to replace %j', (instruction, offers) => {
  const { user, grammar } = promptFor(instruction, {}, 'short');
  expect(grammar.match(/(?<=Replace Text: ).*?(?="(?: \||$))/gm) ?? []).toEqual(offers);
  expect(user.includes('Replace Text')).toBe(offers.length > 0);
});

test("the grammar opens with an indented part's own indentation, and leaves other files free", () => {
  expect(promptFor('x', { ranges: [[4, 5]] }).grammar).toContain('opening ::= ("File: a.py\\n```" lang? "\\n    ")');
  expect(promptFor('x', { ranges: [[1, 5]] }).grammar).not.toContain('opening');
});

test.each([
  ['Make one() return 1', 1, 'whole'],
  ['Make one() in a.py return 1', 10, 'whole'],
  ['Make one() in a.py return 1', 20, 'short'],
  ['Add four(), or use math.pi', 20, 'whole'],
  ['Add four()', 100, 'short'],
])('for "%s" on %i copies of a text, auto asks for %s', (instruction, copies, format) => {
  expect(chooseFormat('auto', [{ path: 'a.py', text: text.repeat(copies), readOnly: false }], instruction)).toBe(
    format,
  );
});

test('the example of a part is indented only where the parts are', () => {
  expect(promptFor('x', { ranges: [[1, 2]] }).system).toContain('\ndef say_hello(name):\n    print');
  expect(promptFor('x', { ranges: [[4, 5]] }).system).toContain('\n    def say_hello(self, name):\n        print');
});

test.each([
  [{ ranges: [[1, 2]] }, { readOnly: true }, { ranges: [[1, 2]], readOnlyRanges: [[3, 5]] }],
  [{ ranges: [[1, 2]], readOnly: true }, {}, { ranges: [[3, 5]], readOnlyRanges: [[1, 2]] }],
  [
    { ranges: [[1, 2]], readOnlyRanges: [[3, 3]] },
    { ranges: [[3, 5]] },
    {
      ranges: [
        [1, 2],
        [4, 5],
      ],
      readOnlyRanges: [[3, 3]],
    },
  ],
])('a look-up leaves the lines of %j as they were, when it adds %j', (earlier, later, result) => {
  const file = { text, readOnly: false };
  expect(widenParts({ ...file, ...earlier }, { ...file, ...later })).toEqual({ ...file, ...result });
});

test('a chain is redone with every changed file writable, in the parts of all its steps', () => {
  const first = {
    files: [
      { path: 'a', ranges: [[1, 2]] },
      { path: 'b', readOnly: true },
      { path: 'c', readOnly: true },
    ],
  };
  expect(givenIn([first, { files: [{ path: 'a', ranges: [[8, 9]] }] }], ['a', 'b'])).toEqual([
    {
      path: 'a',
      ranges: [
        [1, 2],
        [8, 9],
      ],
    },
    { path: 'b' },
    { path: 'c', readOnly: true },
  ]);
});

test('a phrase that can be swapped is not written back with a short text', () => {
  const files = [{ path: 'a.py', text: `${text.repeat(5)}# Old words.\n`, readOnly: false }];
  expect(chooseFormat('auto', files, 'Change "Old words" to "New"')).toBe('short');
});
