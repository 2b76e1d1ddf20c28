import { chmodSync } from 'node:fs';
import { offerTestFolders } from '../../src/flows/setup/test-folders';
import { repository, Sandbox } from '../helpers/sandbox';

test('setup languages installs what is named, once, and starts again after a failure', async () => {
  const tools = new Sandbox().write({ npm: '#!/bin/sh\necho "$@" >> "$0.log"\ntest -z "$FAIL"\n' });
  chmodSync(tools.path('npm'), 0o755);
  const sandbox = new Sandbox();
  sandbox.env.PATH = `${tools.root}:${sandbox.env.PATH}`;
  expect((await sandbox.agent('setup', 'languages', 'python', { env: { FAIL: '1' } })).code).toBe(3);
  const { servers } = await sandbox.json('setup', 'languages', 'python');
  expect(servers.slice(0, 2)).toEqual([
    {
      language: 'python',
      server: 'pyright',
      location: expect.stringContaining(`${sandbox.env.HOME}/.cache/git-agent/`),
    },
    { language: 'typescript', server: 'typescript-language-server', location: null },
  ]);
  expect(await sandbox.ok('setup', 'languages', 'python')).toMatch(/typescript-language-server +not installed/);
  expect(tools.read('npm.log').match(/--ignore-scripts .* pyright@[\d.]+$/gm)).toHaveLength(2);
  expect(await sandbox.agent('setup', 'languages', 'cobol')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cobol'),
  });
});

async function offer(dirs, answer) {
  const seen = {};
  await offerTestFolders({
    read: { scope: async () => ({ dirs }), kindOf: (path) => (path === 'tests' ? 'folder' : undefined) },
    configure: { saveWritableFolders: async (folders) => void (seen.saved = folders) },
    ui: { choose: async () => answer, hint: (text) => (seen.hint = text) },
  });
  return seen;
}

test('the test folder becomes writable only on a yes', async () => {
  expect(await offer(['src'], 'yes')).toEqual({ saved: ['src', 'tests'] });
  expect(await offer(['src'], 'no')).toEqual({});
  expect(await offer(['.'], 'yes')).toEqual({});
});

test('without a terminal, the hint holds commands that do the same', async () => {
  const { hint, saved } = await offer(['src'], undefined);
  expect(saved).toBeUndefined();
  const sandbox = repository();
  await sandbox.sh(hint.slice(hint.indexOf('git config')));
  expect(sandbox.git('config', '--get-all', 'agent.dir')).toBe('src\ntests');
});
