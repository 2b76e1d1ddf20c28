import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { cacheOf } from '../../src/adapters/model/embedded/cache';
import { duration, type Group, judged, ratio, type Row, skipped } from '../rows';
import { linesOf } from '../support/execute';
import { cleanEnvironment, Repository } from '../support/workspace';

const UNITS =
  'mile:1609.344 yard:0.9144 foot:0.3048 inch:0.0254 fathom:1.8288 furlong:201.168 league:4828.032 chain:20.1168 rod:5.0292 hand:0.1016 cable:185.2 span:0.2286 cubit:0.4572 link:0.2012 pace:0.762';
const conversion = ([name, metres]: string[]): string => `def ${name}_to_metres(length):
    """Return the metres in a length that is given as a ${name} count."""
    if length < 0:
        raise ValueError("a length is never negative")
    return length * ${metres}
`;
/** About 3 kB. */
const FILE = UNITS.split(' ')
  .map((unit) => conversion(unit.split(':')))
  .join('\n\n');
/** Without its second sentence, a small model writes the one function alone. */
const CHANGE = 'In rod_to_metres, use 5.03 metres. Write out all 15 functions, from mile_to_metres on.';
const RENAME = 'Rename greet to welcome.';
const SMALL = 'def greet(name):\n    return "Hello, " + name\n';

const answer = z.object({
  reply: z.optional(z.string()),
  requests: z.optional(z.number()),
  usage: z.object({
    promptTokens: z.number(),
    cachedTokens: z._default(z.number(), 0),
    completionTokens: z.number(),
    seconds: z.number(),
  }),
});
type Answer = z.infer<typeof answer>;

const perToken = ({ usage }: Answer): number => usage.seconds / usage.completionTokens;
const answersIn = (stdout: string): Answer[] => linesOf(stdout).map((line) => answer.parse(JSON.parse(line)));

function readAgain(measure: string, known: number, cached: number): Row {
  const again = Math.max(0, known - cached);
  return judged(
    `embedded: tokens read again in ${measure}`,
    'at most 10%',
    `${again} of ${known}`,
    again <= known / 10,
  );
}

/** Each pair is asked in one repl, after a request that has read the prompt, so that only the writing is timed. */
async function writingRows(repository: Repository): Promise<Row[]> {
  async function withAndWithout(command: string, text: string, pairs: number): Promise<[Answer, Answer]> {
    const line = (flag: string): string => `/${command} ${flag} ${text}\n/new\n`;
    const script = line('--speculate') + (line('--speculate') + line('--no-speculate')).repeat(pairs);
    const answers = answersIn(await repository.pipe(script, 'agent', 'repl', '--json')).slice(1);
    const middleOf = (side: number): Answer | undefined =>
      answers.filter((_, at) => at % 2 === side).sort((a, b) => perToken(a) - perToken(b))[Math.floor(pairs / 2)];
    const [drafted, plain] = [middleOf(0), middleOf(1)];
    assert.ok(drafted && plain);
    return [drafted, plain];
  }
  await repository.git('agent', 'list', 'units');
  const [fast, slow] = await withAndWithout('send --format whole', CHANGE, 1);
  const [drafted, plain] = await withAndWithout('ask', 'In four sentences, why does bread rise?', 3);
  const same = fast.reply === slow.reply;
  return [
    judged(
      'embedded: writing a 3 kB file back with one change, `--no-speculate` against drafting',
      'at least 3×, and the same text',
      `${ratio(slow.usage.seconds, fast.usage.seconds)}, ${fast.usage.completionTokens} tokens, ${same ? 'the same' : 'another'} text`,
      same && slow.usage.seconds >= 3 * fast.usage.seconds,
    ),
    judged(
      'embedded: a token of a reply with nothing to copy, against `--no-speculate`',
      'at most 1.05×',
      ratio(perToken(drafted), perToken(plain)),
      perToken(drafted) <= 1.05 * perToken(plain),
    ),
  ];
}

async function readingRows(repository: Repository, states: string): Promise<Row[]> {
  const run = ['agent', 'run', '--json', RENAME, 'src/greet.py'];
  rmSync(states, { recursive: true, force: true });
  const [[cold], [warm]] = [answersIn(await repository.git(...run)), answersIn(await repository.git(...run))];
  // The check fails once, which forces a repair round.
  const once = join(repository.cwd, '.git', 'checked');
  const check = `test -e '${once}' || { touch '${once}'; echo 'welcome needs a docstring'; false; }`;
  const [repaired] = answersIn(await repository.git(...run, '--check', check));
  const [first, next] = answersIn(await repository.pipe('Name a fruit.\nName another.\n', 'agent', 'repl', '--json'));
  assert.ok(cold && warm && repaired?.requests === 2 && first && next);
  const system = z.object({ messages: z.array(z.object({ content: z.string() })) });
  await repository.git('agent', 'pile', 'add', 'src/greet.py');
  const body = await repository.git('agent', 'tmpl', '--json', RENAME);
  const [fixed = { content: '' }, own = { content: '' }] = system.parse(JSON.parse(body)).messages;
  const fixedTokens = Math.round(
    (warm.usage.promptTokens * fixed.content.length) / (fixed.content.length + own.content.length),
  );
  const second = readAgain(
    "a second command's fixed prompt (its size estimated from its characters)",
    fixedTokens,
    warm.usage.cachedTokens,
  );
  return [
    readAgain('a repair round', warm.usage.promptTokens, repaired.usage.cachedTokens - warm.usage.cachedTokens),
    readAgain("the repl's next line", first.usage.promptTokens + first.usage.completionTokens, next.usage.cachedTokens),
    {
      ...second,
      measured: `${second.measured}; ${duration(warm.usage.seconds)} for the request, against ${duration(cold.usage.seconds)}`,
    },
  ];
}

export const engine: Group = async ({ model }) => {
  if (!model) return [skipped('the embedded engine', 'see docs/performance.md', 'needs --model')];
  const cache = cacheOf({ env: process.env });
  const env = {
    ...cleanEnvironment(),
    XDG_CACHE_HOME: join(cache.models, '..', '..'),
    GIT_AGENT_MODEL: model,
    GIT_AGENT_KEEP_ALIVE: '0',
    GIT_AGENT_TEMPERATURE: '0',
  };
  const repository = await Repository.create({ 'src/units.py': FILE, 'src/greet.py': SMALL }, env);
  return [...(await readingRows(repository, cache.states)), ...(await writingRows(repository))];
};
