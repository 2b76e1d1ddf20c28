import { select } from '../../src/core/evaluate/select';
import { createGateEvaluator } from '../../src/flows/evaluate/evaluate';
import { attempt } from '../../src/flows/generate/attempt';
import { shown } from '../evaluate/judge';
import { fakeEffects } from '../helpers/fakes';
import { grammarPattern } from '../helpers/gbnf';

const DOCSTRING =
  '    """Gives the ``limit``\n    of $& a queue.\n\n    >>> limit()\n    1\n\n    See the hidden text.\n    """\n';
const SUMMARY = '    """Gives the ``limit`` of $& a queue."""\n';
const definition = (docstring, value, name = 'limit') => `def ${name}():\n${docstring}    return ${value}\n`;
const OLD = definition(DOCSTRING, 1);
const NEW = definition(DOCSTRING, 2);
const block = (text, language = 'python') => `File: a.py\n\`\`\`${language}\n${text}\`\`\``;
const builtIn = { system: 'SYSTEM', removal: 'REMOVAL', whole: 'WHOLE', part: 'PART', edit: 'EDIT', short: 'SHORT' };

async function attempted(replies, { before = OLD, instruction = 'Raise the limit', mayFold = true, ...own } = {}) {
  const settings = {
    retries: 0,
    format: 'auto',
    constrain: true,
    gates: true,
    skipGate: ['names', 'diagnostics'],
    ...own,
  };
  const fx = { ...fakeEffects({ 'a.py': before }), post: { window: async () => undefined } };
  const request = {
    instruction,
    view: { head: null, files: shown({ 'a.py': before }) },
    templates: { builtIn, instructions: [], examples: [] },
    scope: { dirs: ['.'], masks: [] },
    attachments: [],
    rules: [],
    settings,
  };
  const prompts = [];
  const ask = async (prompt, round) => {
    prompts.push(prompt);
    return { text: replies[round], model: 'fake', cutOff: false };
  };
  const evaluate = createGateEvaluator(fx, { instruction }, settings);
  const result = select(await attempt(fx, request, { ask, evaluate, mayFold }));
  const sawAll = prompts.map(({ user }) => user.includes('hidden text'));
  return { prompts, sawAll, text: result.candidate?.changes[0].after.text };
}

test.each([
  ['as it is', SUMMARY],
  ['without its markup', '    """ Gives the limit of $ a queue """\n'],
])('a summary that is copied %s stands for its docstring', async (_, summary) => {
  const { prompts, sawAll, text } = await attempted([block(definition(summary, 2))]);
  expect(prompts[0].user).toContain(definition(SUMMARY, 1));
  expect(prompts[0].expected).toContain(definition(SUMMARY, 1));
  expect([sawAll, text]).toEqual([[false], NEW]);
});

test('a file with a BOM and CRLF keeps them', async () => {
  const saved = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const { sawAll, text } = await attempted([block(definition(SUMMARY, 2))], { before: saved(OLD) });
  expect([sawAll, text]).toEqual([[false], saved(NEW)]);
});

test('a hunk quotes the summary, and the grammar allows that', async () => {
  const rest = `NAME = '${'x'.repeat(1000)}'\n`;
  const reply = block(`@@\n ${SUMMARY}-    return 1\n+    return 2\n`, 'diff');
  const { prompts, sawAll, text } = await attempted([reply], { before: OLD + rest });
  expect(reply).toMatch(grammarPattern(prompts[0].grammar));
  expect([sawAll, text]).toEqual([[false], NEW + rest]);
});

test.each([
  ['rewords the summary', block(definition('    """Gives the higher limit."""\n', 2))],
  ['drops the summary', block(definition('', 2))],
  ['finds nothing to change', 'NO CHANGES'],
])('a model that %s is shown the docstring, and no repair is spent', async (_, reply) => {
  expect(await attempted([reply, block(NEW)])).toMatchObject({ sawAll: [false, true], text: NEW });
});

test('a refused reply is repaired with the docstring in full', async () => {
  expect(await attempted(['Prose.', block(NEW)], { retries: 1 })).toMatchObject({ sawAll: [false, true], text: NEW });
});

test.each([
  ['the model is fast', { mayFold: false }],
  ['the user chose the format', { format: 'whole' }],
  ['the instruction is about documentation', { instruction: 'Fix the typo in limit' }],
  ['the instruction quotes it', { instruction: 'Drop the "hidden text"' }],
  ['another has the same summary', { before: OLD + definition(DOCSTRING, 3, 'other') }],
  ['another is its summary', { before: OLD + definition(SUMMARY, 3, 'other') }],
  ['it is an argument', { before: `if a:\n${DOCSTRING.trimEnd()}.format(b)\n` }],
])('a docstring is shown in full where %s', async (_, options) => {
  expect((await attempted(['NO CHANGES'], options)).sawAll).toEqual([true]);
});
