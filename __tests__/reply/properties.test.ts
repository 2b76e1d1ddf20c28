import { structuredPatch } from 'diff';
import fc from 'fast-check';
import cases from '../fixtures/replies.json';
import { applyReply, block, diff, envelope, outcomeOf } from './outcome';

const RUNS = { seed: 20_260_512, numRuns: 150 };
const PATH = 'src/f.txt';

const AWKWARD = [
  '',
  '',
  ' ',
  '}',
  '\tx',
  '  x',
  'x ',
  '```',
  '```js',
  '-- a',
  '++ b',
  '- c',
  '# d.py',
  '[',
  '"$&"',
  '\\',
  '<think>',
];
const line = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.string({ unit: 'grapheme', maxLength: 8 }).filter((text) => !/[\0\r\n\uFEFF]/.test(text)),
);
const step = fc.tuple(fc.constantFrom('keep', 'keep', 'keep', 'add', 'remove'), line);

/** Between a fixed first and last line, since a whole file that loses its ends is refused as a fragment. */
const change = fc
  .record({
    steps: fc.array(step, { maxLength: 30, size: 'max' }),
    bom: fc.constantFrom('', '\uFEFF'),
    ending: fc.constantFrom('\n', '\r\n'),
    finalNewline: fc.boolean(),
  })
  .map(({ steps, bom, ending, finalNewline }) => {
    const without = (action: string): string[] => [
      'first',
      ...steps.filter(([own]) => own !== action).map(([, text]) => text),
      'last',
    ];
    const bytes = (lines: string[]): string => bom + lines.join(ending) + (finalNewline ? ending : '');
    const [before, after] = [without('add'), without('remove')];
    return { before, after, oldText: bytes(before), newText: bytes(after) };
  })
  .filter(({ oldText, newText }) => oldText !== newText);

const text = (lines: string[]): string => lines.map((own) => `${own}\n`).join('');
const inFence = (body: string, language = ''): string => `\`\`\`\`\`\`${language}\n${body}\`\`\`\`\`\`\n`;

function hunks(before: string[], after: string[], context: number, numbered = true): string {
  return structuredPatch('', '', text(before), text(after), '', '', { context })
    .hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) => {
      return `@@${numbered ? ` -${oldStart},${oldLines} +${newStart},${newLines} @@` : ''}\n${text(lines)}`;
    })
    .join('');
}

const RENDERERS: Record<string, (before: string[], after: string[]) => string> = {
  'whole file': (_, after) => `${PATH}\n${inFence(text(after))}`,
  'tagged file': (_, after) => `<file path="${PATH}">\n${text(after)}</file>\n`,
  'JSON lines': (_, after) => `# ${PATH}\n${JSON.stringify(after, null, 1)}\n`,
  'fenced JSON lines': (_, after) => `# ${PATH}\n\`\`\`json\n${JSON.stringify(after, null, 1)}\n\`\`\`\n`,
  'SEARCH/REPLACE': (before, after) => `${PATH}\n${inFence(block(text(before), text(after)))}`,
  'fenced diff': (before, after) => `\`\`\`diff\n${diff(PATH, hunks(before, after, 1))}\`\`\`\n`,
  'bare diff': (before, after) => diff(PATH, hunks(before, after, 99)),
  envelope: (before, after) => envelope(`*** Update File: ${PATH}\n${hunks(before, after, 99, false)}`),
};

describe.each(Object.entries(RENDERERS))('%s', (_, render) => {
  test('any change comes back byte for byte', async () => {
    const property = fc.asyncProperty(change, async ({ before, after, oldText, newText }) => {
      expect(await outcomeOf(render(before, after), { [PATH]: oldText })).toEqual({ [PATH]: newText });
    });
    await fc.assert(property, RUNS);
  });

  test('a reply cut anywhere inside its block is refused', async () => {
    const property = fc.asyncProperty(change, async ({ before, after, oldText }) => {
      const reply = render(before, after).trimEnd();
      for (let length = 0; length < reply.length; length++) {
        const cut = reply.slice(0, length);
        expect([cut, await outcomeOf(cut, { [PATH]: oldText })]).toEqual([cut, 'refuse']);
      }
    });
    await fc.assert(property, { ...RUNS, numRuns: 6 });
  });
});

test('arbitrary text gets a well-formed answer', async () => {
  const files = new Map(cases.flatMap((own) => Object.entries(own.files)));
  const realLine = fc.constantFrom(...new Set(cases.flatMap(({ reply }) => reply.split('\n'))));
  const noise = fc.array(fc.oneof(realLine, line, fc.string({ unit: 'binary' })), { maxLength: 8 });
  const reply = fc.tuple(fc.constantFrom(...cases), fc.nat(20), fc.nat(3), noise).map(([own, at, count, lines]) =>
    own.reply
      .split('\n')
      .toSpliced(at, count, ...lines)
      .join('\n'),
  );
  const property = fc.asyncProperty(reply, async (own) => {
    const result = await applyReply(own, files);
    if (result.kind === 'unusable') expect(result.problems).not.toEqual([]);
    const paths = result.kind === 'changes' ? result.changes.map(({ path }) => path) : [];
    expect(paths).toEqual([...new Set(paths)].filter(Boolean));
  });
  await fc.assert(property, { ...RUNS, numRuns: 1000 });
});
