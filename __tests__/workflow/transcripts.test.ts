import { repository } from '../helpers/sandbox';
import { scriptedModel } from '../helpers/server';
import { userState } from '../helpers/state';

const EFFECTS = 'src/Agent/IO/Effects.hs';
const lines = (path, ...content) => `# ${path}\n\`\`\`json\n${JSON.stringify(content, null, 1)}\n\`\`\`\n`;
const DOCUMENTED = lines(EFFECTS, '-- | Effects.', 'module Effects where');
const MOVED = lines('doc/Agent/IO/Effects.hs', 'module Effects where');

test.each([
  ['git agent, at the root', '.', (args) => ['agent', ...args]],
  ['git agent-NAME, in a subfolder', 'src/Agent', ([name, ...args]) => [`agent-${name}`, ...args]],
  ['a ! alias, in a subfolder', 'src/Agent', (args) => ['ai', ...args]],
])('a proposal and a refusal through %s', async (_, cwd, spell) => {
  const model = await scriptedModel(DOCUMENTED, MOVED);
  const repo = repository(
    { [EFFECTS]: 'module Effects where\n', 'src/Main.hs': 'main = pure ()\n' },
    { env: model.env },
  );
  repo.git('config', 'alias.ai', '!git agent');
  repo.write({ 'staged.txt': 'staged\n' }).git('add', 'staged.txt');
  repo.write({ 'src/Main.hs': 'main = print 1\n' });
  const before = userState(repo);
  const agent = (...args) => repo.start('git', spell(args), { cwd }).done;

  expect(await agent('list', 'Effects')).toMatchObject({ code: 0, stdout: `0: ${EFFECTS}\n`, stderr: '' });
  expect(await agent('send', 'Add Haddock')).toMatchObject({ code: 0, stdout: DOCUMENTED });
  expect(await agent('ruck')).toMatchObject({ code: 0, stdout: `0: ${EFFECTS}\n` });
  const { stdout: printed } = await agent('atom', 'Add Haddock');
  expect(printed).toMatch(/^\d{8}-\d{6}-\d{9}\n$/);
  const branch = printed.trim();
  expect(repo.git('diff', '--numstat', 'main', branch)).toBe(`1\t0\t${EFFECTS}`);
  expect(repo.show(branch, EFFECTS)).toBe('-- | Effects.\nmodule Effects where\n');
  const listed = `branch.${branch}.description Add Haddock\n`;
  expect((await agent('repo')).stdout).toBe(listed);

  expect(await agent('send', 'Rename src folder to doc')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('warning:'),
  });
  expect((await agent('ruck')).stdout).toBe('0: doc/Agent/IO/Effects.hs\n');
  expect(await agent('atom', 'Rename src folder to doc')).toMatchObject({
    code: 5,
    stdout: '',
    stderr:
      'error: doc/Agent/IO/Effects.hs is outside the writable folder src\n' +
      'hint: to allow it, add --dir src --dir doc, or set agent.dir\n',
  });
  const refused = repo.branches()[1];
  expect((await agent('repo')).stdout).toBe(
    `${listed}branch.${refused}.description [ERROR]: Rename src folder to doc\n`,
  );
  expect(repo.git('rev-parse', refused)).toBe(repo.git('rev-parse', 'main'));

  expect((await agent('atom')).code).toBe(5);
  expect(repo.branches()).toHaveLength(2);
  expect((await agent('atom', '--dir', 'src', '--dir', 'doc')).code).toBe(0);
  expect((await agent('pile', 'add', cwd === '.' ? 'src/Main.hs' : '../Main.hs')).stdout).toContain('1: src/Main.hs');
  expect(userState(repo)).toEqual(before);
});
