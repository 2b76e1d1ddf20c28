import { repository, until } from '../helpers/sandbox';
import { scriptedLlama, scriptedModel, whole } from '../helpers/server';
import { killGroup } from '../helpers/state';

const caller = (name, call = 'base_fee(amount)', imported = 'base_fee') =>
  `from rate import ${imported}\n\n\ndef ${name}(amount):\n    return ${call}\n`;
const FILES = {
  'src/rate.py': 'def base_fee(amount):\n    return amount * 2\n',
  'src/bill.py': caller('bill'),
  'src/quote.py': caller('quote'),
};
const RENAME = '*** Rename Symbol: src/rate.py::base_fee -> toll\n';
const WITH_RATE = whole('src/rate.py', 'def base_fee(amount, rate):\n    return amount * rate\n');
const ADD_RATE = ['run', '--find', '--context', '8192', 'base_fee should take the rate; pass 2'];

async function setUp(replies, files = FILES) {
  const model = await scriptedModel(...replies);
  return { model, repo: repository(files, { env: model.env }) };
}

test('under --find an operation changes files that were not shown, and mixes with edits', async () => {
  const edit = '*** Replace Text: src/rate.py "* 2" -> "* 3"\n';
  const { model, repo } = await setUp([edit + RENAME]);
  const { branch, report } = await repo.json(
    'run',
    '--find',
    '--context',
    '8192',
    'Rename base_fee to toll; triple it',
  );
  expect(repo.show(branch, 'src/rate.py')).toBe('def toll(amount):\n    return amount * 3\n');
  expect(repo.show(branch, 'src/quote.py')).toBe(caller('quote', 'toll(amount)', 'toll'));
  expect([report.doubts, model.requests.length]).toEqual([[], 1]);
});

test('an operation that needs a file which it may not write commits nothing, and names the flag', async () => {
  const { model, repo } = await setUp([RENAME], { ...FILES, 'tests/test_rate.py': caller('test_fee') });
  expect(await repo.agent('run', '--dir', '.', 'Rename base_fee to toll', 'src/rate.py')).toMatchObject({
    code: 5,
    stderr: expect.stringMatching(/src\/bill\.py must change too[^]*--find/),
  });
  expect(await repo.agent('run', '--find', 'Rename base_fee to toll')).toMatchObject({
    code: 5,
    stderr: expect.stringMatching(/tests\/test_rate\.py[^]*--dir src --dir tests/),
  });
  expect([repo.git('rev-list', '--all', '--count'), model.requests.length]).toEqual(['1', 2]);
});

describe('a small model that is asked questions', () => {
  const ADD = 'Add a parameter half to base_fee, false by default. If it is set, halve the fee. All calls pass true';
  const ANSWER = 'new parameter: half\ndefault: False\ncalls: everywhere, True';
  const body = (head) => whole('src/rate.py', `def base_fee(${head}):\n    return amount if half else amount * 2\n`);

  async function run(instruction, replies, files = FILES) {
    const model = await scriptedLlama(...replies);
    const repo = repository(files, { env: model.env });
    return { ...(await repo.agent('run', '--find', '--branch', 'out', instruction)), repo, model };
  }

  test('gets the calls done by the tool, and writes only the body', async () => {
    const { repo, stderr, model } = await run(ADD, [ANSWER, body('amount, half=False')]);
    expect(repo.show('out', 'src/rate.py')).toContain('amount if half else');
    expect(repo.show('out', 'src/bill.py')).toContain('base_fee(amount, half=True)');
    expect(stderr).toContain('Add Parameter: src/rate.py::base_fee(half=False)');
    expect([stderr.includes('warning'), model.requests.length]).toEqual([false, 2]);
  });

  test('cannot change the signature with the body', async () => {
    const { repo, stderr } = await run(ADD, [ANSWER, body('amount, half=True')]);
    expect(repo.show('out', 'src/rate.py')).toBe('def base_fee(amount, half=False):\n    return amount * 2\n');
    expect(stderr).toContain('does not use half yet');
  });

  test('is not asked for edits where the tool refuses the operation', async () => {
    const files = { ...FILES, 'src/rate.py': `toll = 1\n\n\n${FILES['src/rate.py']}` };
    const { code, stderr, model } = await run('Rename base_fee to toll', ['old name: base_fee\nnew name: toll'], files);
    expect([code, stderr, model.requests.length]).toEqual([4, expect.stringMatching(/toll.*taken/), 1]);
  });
});

test('a moved file takes its importers along', async () => {
  const { repo } = await setUp(['*** Move File: src/rate.py -> src/fares.py\n']);
  const branch = await repo.ok('run', '--find', 'Rename rate.py to fares.py');
  expect(repo.show(branch, 'src/bill.py')).toContain('from fares import base_fee');
});

test('a new signature is followed to one caller by the model, and to its like by the tool', async () => {
  const { model, repo } = await setUp([WITH_RATE, (prompt) => passing(prompt, '2')]);
  const branch = await repo.ok(...ADD_RATE);
  for (const name of ['bill', 'quote'])
    expect(repo.show(branch, `src/${name}.py`)).toBe(caller(name, 'base_fee(amount, 2)'));
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1].messages.at(-1).content).toContain('+def base_fee(amount, rate):');
});

test('where a use cannot be mended, nothing is committed', async () => {
  const { repo } = await setUp([WITH_RATE, 'NO CHANGES']);
  expect(await repo.agent(...ADD_RATE, '--retries', '0')).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('src/bill.py:5'),
  });
  expect(repo.branches()).toEqual([]);
});

test('an interrupted run keeps the replies that it paid for', async () => {
  const files = { ...FILES, 'src/quote.py': caller('quote', '1 + base_fee(amount)') };
  const mend = (prompt) => passing(prompt, 'amount');
  const { model, repo } = await setUp([WITH_RATE, mend, () => undefined, mend], files);
  const running = repo.start('git', ['agent', ...ADD_RATE]);
  await until(() => model.requests.length === 3);
  killGroup(running);
  await running.done;
  expect(repo.show(await repo.ok(...ADD_RATE), 'src/quote.py')).toContain('1 + base_fee(amount, amount)');
  expect(model.requests).toHaveLength(4);
});

/** A reply that adds an argument to the call in the prompt's file. */
function passing(prompt, argument) {
  const [, path] = /<file path="(.*?)"/.exec(prompt);
  return `*** Replace Text: ${path} "base_fee(amount)" -> "base_fee(amount, ${argument})"\n`;
}
