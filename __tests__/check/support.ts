import { spawnSync } from 'node:child_process';
import { createVerify } from '../../src/adapters/check/verify';
import { findLocation } from '../../src/adapters/git/repository';
import { cleanUpAll } from '../../src/adapters/temporary';

afterEach(cleanUpAll);

export const canConfine =
  spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).status === 0;

/** The values of agent.sandbox that this machine can tell apart. */
export const MODES = canConfine ? ['on', 'off'] : ['off'];

/** The real effect, in process. `check` takes the command, and the changed files as texts or null. */
export async function verifierOf(repo, sandbox, { env: ownEnv, ...own } = {}) {
  const env = { ...repo.env, ...ownEnv };
  const settings = { sandbox, checkTimeout: 100, ...own };
  const notes = [];
  const { repository } = await findLocation(repo.root, env);
  const ui = { note: (text) => notes.push(text) };
  const verify = createVerify(repository, { settings, env, ui, cwd: repo.root, signal: new AbortController().signal });
  function check(command, files = {}, options = {}) {
    settings.check = command;
    const changes = Object.entries(files).map(([path, text]) => ({
      path,
      after: text === null ? null : { text, mode: '100644' },
    }));
    return verify.check(changes, options);
  }
  return { verify, check, notes };
}

/** A Python that has these modules, also in an empty environment. */
export const pythonWith = (modules) =>
  ['/usr/bin/python3', 'python3']
    .map((python) => spawnSync(python, ['-s', '-c', `import sys, ${modules}; print(sys.executable, end="")`]))
    .find(({ status }) => status === 0)
    ?.stdout.toString();
