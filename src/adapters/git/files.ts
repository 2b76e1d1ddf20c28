// The working-tree half of the `read` effect.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { AgentError } from '../../core/errors';
import { byPath } from '../../core/text/paths';
import { makeScope, type Scope } from '../../core/policy/scope';
import type { Files } from '../../effects/read';
import type { Context } from '../context';
import { kindAt } from '../disk';
import { linkedRulesMatcher } from '../rules-link';
import { filesHoldingText, findWords } from './grep';
import { inspectFiles, screenFiles } from './inspect';
import { treeEntries } from './objects';
import { configIsTrue, configValue, type Repository } from './repository';
import { anyExit, gitWords, splitNul } from './run';
import { surroundingsOf } from './surroundings';
import { uncommittedPaths } from './uncommitted';

const LIST = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--deduplicate', '--full-name'];

/** Filters as it splits: in a large repository, a list of every path keeps the garbage collector busy. */
function pathsIn(listing: string, wanted: (path: string) => boolean = () => true): string[] {
  const paths: string[] = [];
  for (let start = 0, end; (end = listing.indexOf('\0', start)) >= 0; start = end + 1) {
    // A nested repository is listed with a slash at its end.
    const path = listing.slice(start, listing[end - 1] === '/' ? end - 1 : end);
    if (wanted(path)) paths.push(path);
  }
  return paths;
}

function fromRoot(root: string, file: string): string | undefined {
  const path = relative(root, file).replaceAll(sep, '/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path || '.';
}

/** An absolute path may reach the root through a symlink, as /tmp does on macOS. */
function throughLink(root: string, file: string): string | undefined {
  for (let folder = file; folder !== resolve(folder, '..'); folder = resolve(folder, '..')) {
    if (existsSync(folder) && realpathSync(folder) === root) return fromRoot(folder, file);
  }
  return undefined;
}

async function scopeOf(repo: Repository, { settings }: Context): Promise<Scope> {
  const hasSource = async (): Promise<boolean> =>
    kindAt(join(repo.root, 'src')) === 'folder' ||
    (configIsTrue(repo.config, 'core.sparsecheckout') && (await treeEntries(repo, repo.head, ['src'])).has('src'));
  const hooks = configValue(repo.config, 'core.hookspath')?.replace(/^~(?=\/)/, homedir());
  const dirs = settings.dir ?? [(await hasSource()) ? 'src' : '.'];
  const scope = makeScope(dirs, settings.mask, hooks && fromRoot(repo.root, resolve(repo.root, hooks)), settings.rules);
  const isLinked = linkedRulesMatcher(repo.root, settings.rules);
  return { ...scope, isRules: (path) => scope.isRules(path) || isLinked(path) };
}

export function createFiles(repo: Repository, context: Context): Files {
  const { git, root, head } = repo;
  const cwd = realpathSync(context.cwd);
  return {
    root,
    head,
    scope: () => scopeOf(repo, context),
    locate: (typed) => fromRoot(root, resolve(cwd, typed)) ?? throughLink(root, resolve(cwd, typed)),
    kindOf(path) {
      const kind = path === '.' ? 'folder' : kindAt(join(root, path));
      return kind === undefined || kind === 'folder' ? kind : 'file';
    },
    filesIn: async (folders, wanted) =>
      pathsIn((await git(['--literal-pathspecs', ...LIST, '--', ...folders])).text, wanted),
    filesMatching: async (pathspecs) => pathsIn((await git([...LIST, '--', ...pathspecs], { cwd })).text).sort(byPath),
    async filesHolding(pattern) {
      // --untracked alone would pass over tracked files that an ignore rule matches.
      const found = await Promise.all(
        [[], ['--untracked']].map((scope) =>
          git(
            ['grep', '-l', '-z', '-I', '-E', '--no-color', '--no-recurse-submodules', ...scope, '-e', pattern],
            anyExit,
          ),
        ),
      );
      const failed = found.find(({ code }) => code > 1);
      if (failed)
        throw new AgentError('usage', `--grep takes an extended regular expression: ${gitWords(failed.stderr)}`);
      return new Set(found.flatMap(({ text }) => splitNul(text)));
    },
    filesHoldingText: (texts, where) => filesHoldingText(repo, texts, where),
    findWords: (words, where) => findWords(repo, words, where),
    uncommitted: () => uncommittedPaths(repo),
    screen: (paths) => screenFiles(repo, paths),
    inspect: (paths) => inspectFiles(repo, paths, false),
    load: (paths) => inspectFiles(repo, paths, true),
    surroundings: (commit, paths) => surroundingsOf(repo, commit, paths),
  };
}
