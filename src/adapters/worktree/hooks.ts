// Runs the user's commit hooks one at a time, with the arguments and environment that `git commit` gives them.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AgentError } from '../../core/errors';
import type { Ui } from '../../effects/ui';
import type { Repository } from '../git/repository';
import { anyExit, gitWords } from '../git/run';
import { gitPath } from './staging';

export const commitRefused = (cause: string): AgentError =>
  new AgentError('check', `nothing was committed, since ${cause}`.trim(), [
    'give another message with -m, or take it without --commit and mend it',
  ]);

export async function hasCommitHooks(repo: Repository): Promise<boolean> {
  const folder = await gitPath(repo, 'hooks');
  return (
    existsSync(folder) && folder !== '/dev/null' && readdirSync(folder).some((name) => /commit(-msg)?$/.test(name))
  );
}

/** Throws if the hook fails, except for post-commit, whose exit code git ignores too. */
export async function runHook({ git }: Repository, ui: Ui, name: string, ...args: string[]): Promise<void> {
  const author = /^(.*) <(.*)> (.*)/.exec((await git(['var', 'GIT_AUTHOR_IDENT'])).text) ?? [];
  const env = {
    GIT_EDITOR: ':',
    GIT_AUTHOR_NAME: author[1],
    GIT_AUTHOR_EMAIL: author[2],
    GIT_AUTHOR_DATE: `@${author[3]}`,
  };
  const { code, stderr } = await git(['hook', 'run', '--ignore-missing', name, '--', ...args], { ...anyExit, env });
  const said = gitWords(stderr);
  if (code !== 0 && name !== 'post-commit') throw commitRefused(`the ${name} hook refused\n${said}`);
  if (said) ui.note(said);
}

/** The message as the two message hooks leave it. */
export async function runMessageHooks(repo: Repository, ui: Ui, message: string): Promise<Buffer> {
  const file = join(repo.gitDir, 'COMMIT_EDITMSG');
  const stripSpace = async (input: string | Buffer): Promise<Buffer> =>
    (await repo.git(['stripspace'], { input })).bytes;
  writeFileSync(file, await stripSpace(message));
  await runHook(repo, ui, 'prepare-commit-msg', file, 'message');
  await runHook(repo, ui, 'commit-msg', file);
  const edited = await stripSpace(readFileSync(file));
  if (edited.length === 0) throw commitRefused('a hook emptied the message');
  return edited;
}
