import { decode } from '../../src/adapters/model/embedded/decode';
import { Ending } from '../../src/core/reply/read/ending';
import { Drafter } from '../../src/core/model/drafting';

const [END, FORBIDDEN] = [0, -7];
const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);

/** Decodes with a model that says `wanted` while its context is right, and nonsense once it is not. */
async function decoded(wanted, drafter, { stumblesAt } = {}) {
  const prompt = [9001, 9002];
  const context = [];
  let batches = 0;
  const next = () =>
    context.slice(2).every((token, at) => token === wanted[at]) ? (wanted[context.length - 2] ?? END) : 666;
  const sequence = {
    context: { contextSize: 9999 },
    get nextTokenIndex() {
      return context.length;
    },
    eraseContextTokenRanges: async ([{ start }]) => context.splice(start),
    async controlledEvaluate(input) {
      batches += 1;
      return input.map((item) => ({
        next: { token: context.push([item].flat()[0]) === stumblesAt ? FORBIDDEN : next() },
      }));
    },
  };
  const accepted = [];
  const AddonSampler = {
    canBeNextTokenForGrammarEvaluationState: (_, token) => token !== FORBIDDEN,
    acceptGrammarEvaluationStateToken: (_, token) => accepted.push(token),
  };
  async function* evaluate(tokens) {
    context.push(...tokens);
    accepted.push(next());
    yield next();
  }
  const decoding = {
    llama: { _bindings: { AddonSampler } },
    model: { isEogToken: (token) => token === END },
    sequence,
    evaluate,
    drafter,
  };
  const tokens = [];
  for await (const token of decode(decoding, prompt, { grammarEvaluationState: () => ({ _state: {} }) })) {
    if (token === END) break;
    tokens.push(token);
  }
  return { tokens, accepted, batches };
}

const SOURCE = range(1, 900);
const EDITED = [...range(1, 300), 5000, 5001, ...range(310, 700), ...range(750, 900)];

test('a copy with edits is the same text in a fraction of the batches', async () => {
  const [drafted, plain] = [await decoded(EDITED, new Drafter(SOURCE, [])), await decoded(EDITED)];
  expect([drafted.tokens, plain.tokens]).toEqual([EDITED, EDITED]);
  expect(drafted.batches).toBeLessThan(plain.batches / 15);
});

test('a token that the grammar forbids is sampled again under it, in the midst of a draft too', async () => {
  const { tokens, accepted } = await decoded(EDITED, new Drafter(SOURCE, []), { stumblesAt: 100 });
  expect([tokens, accepted]).toEqual([EDITED, EDITED]);
});

test('a draft ends with the expected reply, and does not run on into the prompt', () => {
  expect(new Drafter([1, 2], [3, 4, 5]).draft(99)).toEqual([1, 2]);
});

test('a reply with nothing to copy gets no drafts', () => {
  const drafter = new Drafter([], SOURCE);
  const drafts = range(2000, 2050).flatMap((token) => (drafter.learn([token], 0), drafter.draft(99)));
  expect(drafts).toEqual([]);
});

test('a reply is over after a long remark, but not where another file is announced', () => {
  const ending = (rest) => {
    const watcher = new Ending({ user: '', expected: 'File: a.js\n' });
    watcher.add(`File: a.js\n\`\`\`\nlet a;\n\`\`\`\n${rest}`);
    return watcher;
  };
  const remark = 'This declares the variable that was asked for, and does nothing else. '.repeat(5);
  expect([ending(remark).isOver, ending(`Here is its test:\n${remark}`).isOver, ending('Done.').isOver]).toEqual([
    true,
    false,
    false,
  ]);
  expect(ending('```\n'.concat('the same line again\n'.repeat(200))).isLooping).toBe(true);
});
