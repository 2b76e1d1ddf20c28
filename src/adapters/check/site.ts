// Sets up the place where commands run: the copy of the tree, its variables and its sandbox.
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { AgentError, codeOf } from '../../core/errors';
import type { Environment } from '../../core/settings';
import { literalPattern } from '../../core/text/patterns';
import type { Context } from '../context';
import type { Repository } from '../git/repository';
import { temporaryFolder } from '../temporary';
import { unlessUnreadable } from './copy';
import { inheritable, privateCaches, privateCargoFolders, virtualenvPath } from './environment';
import { relocator, siteCustomize } from './relocate';
import { checkoutRoot, replicate, type Replica } from './replica';
import { hiddenPlaces, writableFolders, type Sandbox } from './sandbox';
import type { ShellJob } from './shell';

export interface CheckSite {
  replica: Replica;
  /** A folder for reports and probes, which a command may write. */
  outbox: string;
  jobFor(command: string, isSetUp: boolean): Pick<ShellJob, 'prefix' | 'command' | 'cwd' | 'env'>;
  /** Names files relative to the root, where a text names them by an absolute path. */
  fromRoot(text: string): string;
}

/** The root as git has it, and as the user's shell does, where that reached it through a link. */
function spellingsOfRoot(root: string, { PWD: typed }: Environment): string[] {
  const real = typed && unlessUnreadable(() => realpathSync(typed));
  const other = real ? resolve(typed, relative(real, root)) : root;
  return other !== root && unlessUnreadable(() => realpathSync(other)) === root ? [root, other] : [root];
}

export async function createSite(
  repo: Repository,
  { env, settings }: Context,
  sandbox: Sandbox | undefined,
): Promise<CheckSite> {
  const { folder } = temporaryFolder();
  const [copy, emptyFile] = [checkoutRoot(repo, folder), join(folder, 'empty')];
  const [temporary = '', caches = '', outbox = '', python = ''] = ['tmp', 'cache', 'out', 'python'].map((name) => {
    mkdirSync(join(folder, name));
    return join(folder, name);
  });
  const spellings = spellingsOfRoot(repo.root, env);
  const relocate = sandbox?.mountsOverTree ? undefined : relocator(spellings, copy);
  const writable = sandbox ? writableFolders(settings.checkWrites ?? [], repo.root, env) : [];
  const replica = await replicate(repo, folder, relocate, !!settings.checkSetup).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOSPC') throw error;
    throw new AgentError('usage', `${dirname(folder)} has no room for a copy of the working tree`, [
      'set TMPDIR to a folder on a larger disk',
    ]);
  });
  writeFileSync(emptyFile, '');

  const gitVariables = (await repo.git(['rev-parse', '--local-env-vars'])).text.split('\n');
  const own: Environment = {
    ...inheritable(env, gitVariables, !!sandbox),
    // A set-up command chooses its own Python.
    ...(settings.checkSetup ? {} : virtualenvPath(repo.root, env)),
  };
  const variables: Record<string, string | undefined> = {
    ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name, value && (relocate?.(value) ?? value)])),
    ...(sandbox && privateCaches(env, caches, [...writable, repo.root])),
    ...privateCargoFolders(env, repo.root, caches),
    TMPDIR: temporary,
    PWD: relocate ? copy : repo.root,
  };
  if (relocate) {
    writeFileSync(join(python, 'sitecustomize.py'), siteCustomize(repo.root, copy));
    variables.PYTHONPATH = [python, variables.PYTHONPATH].filter(Boolean).join(delimiter);
  }

  const roots = [copy, ...spellings].flatMap((root) => [pathToFileURL(root).href, root]);
  const anyRoot = roots.map(literalPattern).join('|');
  const rootPattern = new RegExp(`(?<![\\w./-])(?:${anyRoot})(?:([\\\\/])|(?![\\w.-]))`, 'g');
  return {
    replica,
    outbox,
    fromRoot: (text) => text.replace(rootPattern, (_, slash?: string) => (slash ? '' : '.')),
    jobFor: (command, isSetUp) => ({
      command: relocate?.(command) ?? command,
      cwd: copy,
      env: variables,
      prefix:
        sandbox?.prefix({
          tree: { from: copy, to: repo.root },
          gitFolders: [...new Set([repo.commonDir, repo.gitDir])],
          writable: [...writable, temporary, caches, outbox],
          readOnly: replica.mounts,
          hidden: hiddenPlaces(env, isSetUp),
          mentions: [command, ...Object.values({ ...own, TMPDIR: '' }).map(String), ...replica.copier.linkTargets],
          emptyFile,
          network: isSetUp || settings.sandbox === 'network',
        }) ?? [],
    }),
  };
}
