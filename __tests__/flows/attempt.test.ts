import { ServerUnusable } from '../../src/core/errors';
import { select } from '../../src/core/evaluate/select';
import { createGateEvaluator } from '../../src/flows/evaluate/evaluate';
import { attempt } from '../../src/flows/generate/attempt';
import { edit, whole } from '../reply/outcome';
import { shown } from '../evaluate/judge';
import { fakeEffects } from '../helpers/fakes';

const OLD = 'function limit() {\n  return 1;\n}\n';
const withLimit = (value) => whole('a.js', OLD.replace('1', value));
const builtIn = { system: 'SYSTEM', removal: 'REMOVAL', whole: 'WHOLE', part: 'PART', edit: 'EDIT', short: 'SHORT' };

/** One attempt, with plain objects for effects. The check passes where the file holds `passing`. */
async function attempted(replies, options = {}) {
  const { passing, output = () => 'too low', before = OLD, format, settings: own, window, ...steps } = options;
  const prompts = [];
  const settings = { retries: 2, format: 'auto', gates: true, skipGate: ['names', 'diagnostics'], ...own };
  const fx = {
    ...fakeEffects({ 'a.js': before }),
    post: { window: window ?? (async () => undefined), readsFast: async () => !!options.readsFast },
  };
  const runGates = createGateEvaluator(fx, { instruction: 'Raise the limit' }, settings);
  async function evaluate(written) {
    const [{ path, after }] = written.changes;
    if (path === 'no.js') return { kind: 'refused', refusals: [{ path }] };
    const changes = [{ path, after: { ...after, text: format?.(after.text) ?? after.text } }];
    const evaluated = {
      ...(await runGates(written)),
      candidate: { ...written, changes },
      unformatted: written.changes,
    };
    const check = passing && { passed: after.text.includes(passing), summary: 'failed', output: output(after.text) };
    return check ? { ...evaluated, check, report: { ...evaluated.report, check } } : evaluated;
  }
  const request = {
    instruction: 'Raise the limit',
    view: { head: null, files: shown({ 'a.js': before }) },
    templates: { builtIn, instructions: [], examples: [] },
    scope: { dirs: ['.'], masks: [] },
    attachments: [],
    rules: [],
    settings,
  };
  async function ask(prompt, round) {
    prompts.push(prompt);
    if (options.seconds) jest.advanceTimersByTime(options.seconds * 1000);
    const reply = replies[Math.min(round, replies.length - 1)];
    if (reply instanceof Error) throw reply;
    return { text: reply, model: 'fake', cutOff: false };
  }
  const result = select(await attempt(fx, request, { ask, evaluate, ...steps }));
  return { result, prompts, text: result.candidate?.changes[0].after.text };
}

test('it stops after agent.retries repairs, also where nobody listens', async () => {
  const { result, prompts } = await attempted(['Prose.']);
  expect([result.kind, prompts.length]).toEqual(['unusable', 3]);
});

test.each([
  [5, false, undefined, 3],
  [30, false, undefined, 2],
  [30, true, undefined, 3],
  [30, false, 2, 3],
])(
  'replies of %d s, from a fast server: %s, with retries %s, give %d requests',
  async (seconds, readsFast, retries, count) => {
    jest.useFakeTimers({ advanceTimers: true });
    const { prompts } = await attempted(['Prose.'], { seconds, readsFast, settings: { retries } }).finally(
      jest.useRealTimers,
    );
    expect(prompts).toHaveLength(count);
  },
);

test('each round only adds to the last prompt, even when the format changes', async () => {
  const replies = [edit('a.js', 'nothing like it\n', 'x\n'), withLimit('2'), withLimit('3')];
  const { prompts, text } = await attempted(replies, { passing: '3', settings: { format: 'edit' } });
  expect(text).toContain('3');
  expect(prompts[1].user).toContain('WHOLE');
  expect(prompts[2].user).toContain('too low');
  for (const at of [1, 2]) {
    expect(prompts[at].system).toBe(prompts[0].system);
    expect(prompts[at].user.startsWith(prompts[at - 1].user)).toBe(true);
  }
});

test("a gate's finding names the line to the model, and --no-gates lifts it", async () => {
  const { prompts, text } = await attempted([withLimit('(2'), withLimit('2')]);
  expect(prompts[1].user).toMatch(/no longer parses, near line 2/);
  expect(text).toContain('return 2;');
  expect((await attempted([withLimit('(2')], { settings: { gates: false } })).text).toContain('(2');
});

test.each([
  ['a forbidden path', whole('no.js', 'let b;\n')],
  ['nothing', 'NO CHANGES'],
  ['a dead server', new ServerUnusable('down')],
])('a repair round that gives %s keeps the earlier change', async (_, second) => {
  const { result, text } = await attempted([withLimit('2'), second], { passing: '3' });
  expect([result.check.passed, text]).toEqual([false, OLD.replace('1', '2')]);
});

test('an echo earns one more round', async () => {
  const { prompts, text } = await attempted([withLimit('1'), withLimit('2')], { retryIfUnchanged: 'echo' });
  expect([prompts.length, text]).toEqual([2, OLD.replace('1', '2')]);
});

test('NO CHANGES is asked about once more under fix, unless the model explains it', async () => {
  const requestsFor = async (reply) => (await attempted([reply], { retryIfUnchanged: 'any' })).prompts.length;
  expect(await requestsFor('NO CHANGES')).toBe(2);
  expect(await requestsFor('The test expects the wrong limit.\n\nNO CHANGES')).toBe(1);
});

test('NEED is answered only while finding, agent.lookups times, and costs no repair', async () => {
  const answer = jest.fn(async () => ({ files: shown({ 'b.js': 'let other;\n' }), rules: [], missing: [] }));
  const lookUp = { rounds: 1, answer };
  const found = await attempted(['NEED: b.js', withLimit('2')], { lookUp, settings: { retries: 0 } });
  expect([found.result.kind, found.prompts[1].user]).toEqual(['evaluated', expect.stringContaining('let other;')]);
  expect((await attempted(['NEED: b.js'], { lookUp })).result.kind).toBe('unusable');
  expect(answer).toHaveBeenCalledTimes(2);
  expect((await attempted(['NEED: b.js'])).prompts[0].user).not.toContain('NEED');
});

test('a failure that the model has read is not sent again', async () => {
  const output = (text) => `${'the limit is too low; '.repeat(9)}in ${text.match(/\d/)[0]}.5s`;
  const { prompts } = await attempted([withLimit('2'), withLimit('3'), withLimit('4')], { passing: '4', output });
  expect(prompts[2].user.match(/<check-output>/g)).toHaveLength(1);
  expect(prompts[2].user).toContain('just as before');
});

test("a look-up's rules are sent once, and outlast a prompt that starts again", async () => {
  const rules = [{ path: 'lib/AGENTS.md', text: 'inner rule' }];
  const lookUp = { rounds: 2, answer: async () => ({ files: [], rules, missing: [] }) };
  for (const size of [Infinity, 1]) {
    const steps = { lookUp, window: async () => size };
    const { prompts } = await attempted(['NEED: b.js', 'NEED: c.js', withLimit('2')], steps);
    expect((prompts[2].system + prompts[2].user).match(/inner rule/g)).toHaveLength(1);
  }
});

test("a repair round builds on what the model wrote, not on the formatter's work", async () => {
  const format = (text) => text.replace(/^ {2}/gm, '\t');
  const before = `${OLD}\nfunction other() {\n  start();\n  stop();\n}\n`;
  const replies = [edit('a.js', '  return 1;\n', '  return 2;\n'), edit('a.js', '  return 2;\n', '  return 3;\n')];
  const { text } = await attempted(replies, { passing: '3', before, format, settings: { formatter: 'tabs' } });
  expect(text).toBe(format(before.replace('1', '3')));
});
