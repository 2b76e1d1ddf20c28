// Asks git for the author and the committer.
import { AgentError } from '../../core/errors';
import { anyExit, gitWords, type Git } from './run';

/** Each is `NAME <ADDRESS> SECONDS ZONE`. */
export interface Identities {
  author: string;
  committer: string;
}

async function identity(git: Git, variable: string): Promise<string> {
  const { code, text, stderr } = await git(['var', variable], anyExit);
  if (code === 0) return text.trim();
  throw new AgentError('usage', `git has no identity to commit with: ${gitWords(stderr).split('\n').at(-1)}`, [
    'git config --global user.name NAME; git config --global user.email ADDRESS',
  ]);
}

export async function identities(git: Git): Promise<Identities> {
  const [author, committer] = await Promise.all([
    identity(git, 'GIT_AUTHOR_IDENT'),
    identity(git, 'GIT_COMMITTER_IDENT'),
  ]);
  return { author, committer };
}

/** The committer's name and address; fails where git could not commit. */
export const committerName = async (git: Git): Promise<string> =>
  (await identities(git)).committer.replace(/>[^>]*$/, '>');
