import { repository } from '../helpers/sandbox';
import { scriptedModel, serve, streamReply, whole } from '../helpers/server';

const filler = (name) =>
  Array.from({ length: 100 }, (_, at) => `function ${name}${at}(value) {\n  return value + ${at};\n}\n\n`).join('');
const PAY = 'function payFare(sum) {\n  return sum;\n}\n';
const TEST = "require('assert').equal(1, 1); // the sibling\n";
const FILES = {
  'src/fare.js': `${filler('early')}${PAY}`,
  'src/small.js': 'exports.colour = 1;\n',
  'tools/bus.js': `${filler('stop')}payFare(2);\n`,
  'test/fare.test.js': TEST,
  'notes/plan.txt': 'what was agreed\n',
  'CHANGELOG.md': `# Changes\n\n- the latest entry\n${'- another\n'.repeat(900)}- the first entry\n`,
  '.env': 'payFare=private-text\n',
};
const ASKED = 'payFare should round, as in notes/plan.txt';
const colour = (value) => whole('src/small.js', `exports.colour = ${value};\n`);

async function project(window, ...replies) {
  const model = await scriptedModel(...replies);
  const repo = repository(FILES, { env: { ...model.env, GIT_AGENT_CONTEXT: String(window) } });
  return { model, repo, prompt: (at) => model.requests.at(at).messages.at(-1).content };
}

test('with room, the first prompt holds the whole file, the named path, the uses, the test and the changelog', async () => {
  const { repo, prompt } = await project(128_000, 'NO CHANGES');
  const { stderr } = await repo.agent('run', '--find', ASKED);
  for (const text of [
    FILES['src/fare.js'],
    'what was agreed',
    'payFare(2)',
    TEST,
    'the latest entry',
    'NEED: uses NAME',
  ])
    expect(prompt(0)).toContain(text);
  expect(prompt(0)).not.toMatch(/the first entry|private-text/);
  expect(stderr).toMatch(/may read but not change .*test\/fare.test.js.*--dir test/);
});

test.each([
  ['llamacpp', false],
  ['vllm', true],
])('a large window that %s states brings whole files: %s', async (owner, isWhole) => {
  const prompts = [];
  const origin = await serve((request, response, body) => {
    if (request.url === '/v1/models')
      return response.end(JSON.stringify({ data: [{ id: 'm', owned_by: owner, max_model_len: 131_072 }] }));
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();
    prompts.push(body.messages.at(-1).content);
    streamReply(response, 'NO CHANGES');
  });
  await repository(FILES).agent('run', '--find', '--url', `${origin}/v1`, ASKED);
  expect([prompts[0].includes(PAY), prompts[0].includes('early50')]).toEqual([true, isWhole]);
});

test('half a change is not committed: a test outside agent.dir stops the run, before or after the request', async () => {
  const { model, repo } = await project(128_000, colour(2) + whole('test/fare.test.js', '// new\n'), colour(2));
  const stopped = { code: 5, stdout: '', stderr: expect.stringMatching(/hint: .*--dir src --dir test\b/) };
  expect(await repo.agent('run', 'Write tests for payFare', 'src/fare.js')).toMatchObject(stopped);
  expect(model.requests).toEqual([]);
  expect(await repo.agent('run', '--find', 'Ändere colour und payFare, samt Prüfung')).toMatchObject(stopped);
  expect(model.requests).toHaveLength(1);
});

test("a follow-up gets its failed check's output, and looks up the proposal's files", async () => {
  const { model, repo, prompt } = await project(
    8192,
    colour(2),
    'NEED: grep colour = 2\nNEED: tools/bus.js::stop7',
    colour(3),
  );
  await repo.agent(
    'run',
    '--retries',
    '0',
    '--branch',
    'p',
    '--check',
    'grep -q "= 1" src/small.js || { echo wrong hue; false; }',
    'Raise it',
    'src/small.js',
  );
  repo.write({ 'tools/bus.js': 'function stop7() {} // mine\n' });
  expect(repo.show(await repo.ok('run', '--onto', 'p', 'Raise it again'), 'src/small.js')).toContain('= 3');
  expect(prompt(1)).toContain('wrong hue');
  expect(prompt(2)).toMatch(/value \+ 7;[^]*grep colour = 2: all of it is shown above/);

  const refused = await repo.agent('run', '--dir', 'tools', '--onto', 'p', 'Raise it again');
  expect([refused.code, model.requests.length]).toEqual([5, 3]);
  expect(refused.stderr).toContain('--dir tools --dir src');
});

test('redo and review --ask answer look-ups, review from the reviewed commit', async () => {
  const replies = [colour(2), 'NEED: payFare', colour(3), 'NEED: uses colour', 'LINE 1: the colour is wrong'];
  const { repo, prompt } = await project(128_000, ...replies);
  const redone = await repo.ok('redo', '--ask', await repo.ok('run', 'Raise it', 'src/small.js'));
  expect(prompt(2)).toContain(PAY);
  expect(await repo.ok('review', '--ask', redone)).toContain('the colour is wrong');
  expect(prompt(4)).toMatch(/<file path="src\/small.js"[^>]*>\nexports.colour = 3;/);
});

test('ask --find sends the code and prints only the answer; in the repl the next question goes on so', async () => {
  const { repo, prompt } = await project(8192, 'NEED: uses payFare', 'It gives the sum.', 'NEED: src/small.js', 'No.');
  const { stdout } = await repo.agent('repl', { input: '/ask --find What does payFare give?\nDoes it round?\n' });
  expect(stdout).toBe('It gives the sum.\nNo.\n');
  expect([prompt(0), prompt(1), prompt(3)]).toEqual(
    [PAY, 'payFare(2)', 'colour'].map((text) => expect.stringContaining(text)),
  );
  await repo.ok('ask', 'What does payFare give?', { env: { GIT_AGENT_FIND: 'true' } });
  expect(prompt(-1)).toBe('What does payFare give?');
});

test('a search for a word that names a stream setting is a search like any other', async () => {
  const { repo, prompt } = await project(8192, 'NEED: uses ignore', 'Nothing.');
  await repo.write({ 'src/skip.js': 'ignore(1);\n' }).ok('ask', '--find', 'What does payFare give?');
  expect(prompt(1)).toContain('ignore(1)');
});

test('during a merge, an instruction about the conflict is sent to resolve', async () => {
  const { model, repo } = await project(8192, 'NO CHANGES');
  repo.git('checkout', '-qb', 'other');
  repo.commit({ 'src/small.js': 'exports.colour = 2;\n' }).git('checkout', '-q', 'main');
  await repo.commit({ 'src/small.js': 'exports.colour = 3;\n' }).sh('git merge other');
  expect(await repo.agent('run', '--find', 'Resolve the merge conflict')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/src\/small.js[^]*git agent resolve/),
  });
  expect(model.requests).toEqual([]);
});
