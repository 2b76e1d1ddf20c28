import { repository } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';

const HIDDEN = 'def hidden():\n    return "never shown"\n';
const save = (value) => `def save():\n    return ${value}\n`;

async function withPartProposal(...flags) {
  const model = await scriptedModel(whole('src/a.py', save(2)));
  const repo = repository({ 'src/a.py': `${HIDDEN}${save(1)}` }, { env: model.env });
  return { model, repo, branch: await repo.ok('run', ...flags, 'Return 2', 'src/a.py::save') };
}

test('a chosen part stays a part, in --describe and through a replay', async () => {
  const { model, repo, branch } = await withPartProposal('--describe');
  repo.commit({ 'src/a.py': `LIMIT = 1\n\n\n${HIDDEN}${save(1)}` });
  const again = await repo.ok('redo', '--ask', await repo.ok('redo', branch));
  expect(repo.show(again, 'src/a.py')).toBe(`LIMIT = 1\n\n\n${HIDDEN}${save(2)}`);
  expect(model.requests).toHaveLength(3);
  expect(model.sent()).not.toContain('never shown');
});

test('where the part is gone, redo sends nothing and says how to go on', async () => {
  const { model, repo, branch } = await withPartProposal();
  repo.commit({ 'src/a.py': HIDDEN });
  expect(await repo.agent('redo', branch)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/is gone[^]*--find/),
  });
  expect(model.requests).toHaveLength(1);
});

test('redo --ask of a fix still protects the tests', async () => {
  const model = await scriptedModel(whole('a.py', save(2)), whole('tests/test_more.py', 'x = 1\n'));
  const repo = repository({ 'a.py': save(1) }, { env: model.env });
  const branch = await repo.ok('fix', '-m', 'Mend', '--check', 'grep -q 2 a.py || { echo a.py:2: error; exit 1; }');
  expect(await repo.agent('redo', '--ask', branch)).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('belongs to the check'),
  });
});

test('a proposal that failed its check stays failed until a check passes', async () => {
  const { repo, branch } = await withPartProposal();
  expect((await repo.agent('check', '--check', 'grep -q 1 src/a.py', branch)).code).toBe(6);
  repo.commit({ 'other.txt': 'x\n' });
  expect((await repo.json('redo', branch)).status).toBe('failed');
  expect((await repo.json('meld', branch)).status).toBe('failed');
  expect((await repo.json('redo', '--check', 'grep -q 2 src/a.py', branch)).status).toBe('passed');
  expect((await repo.json('repo')).map(({ status }) => status)).toEqual(['failed', 'failed', 'failed', 'passed']);
});
