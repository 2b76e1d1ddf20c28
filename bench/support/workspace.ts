import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { type Environment, linesOf, succeed } from './execute';

export const PROJECT = join(__dirname, '..', '..');
export const IDENTITY = { name: 'Measure', email: 'measure@example.com' };

export type Files = Record<string, string>;

let scratchRoot: string | undefined;

/** A new folder, removed when this process exits. */
export function scratch(): string {
  if (!scratchRoot) {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'git-agent-measure-')));
    process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
    scratchRoot = root;
  }
  return mkdtempSync(join(scratchRoot, 'w'));
}

export function folderWith(files: Files): string {
  const folder = scratch();
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), content);
  }
  return folder;
}

/**
 * Inherits PATH alone, behind this checkout's build. That keeps out the user's settings and keys, and
 * NODE_EXTRA_CA_CERTS, which slows every Node start and so would flatter every ratio.
 */
export function cleanEnvironment(): Environment {
  const config = `[user]\nname = ${IDENTITY.name}\nemail = ${IDENTITY.email}\n[gc]\nauto = 0\n`;
  // Node's own folder may hold a Python too, which would hide the user's.
  const nodeAlone = scratch();
  symlinkSync(process.execPath, join(nodeAlone, 'node'));
  return {
    PATH: [join(PROJECT, 'bin'), nodeAlone, process.env.PATH].join(delimiter),
    HOME: folderWith({ '.gitconfig': config }),
    TMPDIR: scratch(),
    GIT_CONFIG_NOSYSTEM: '1',
    LANG: 'C.UTF-8',
  };
}

export class Repository {
  private constructor(
    readonly cwd: string,
    readonly env: Environment,
  ) {}

  /** A repository on main, with `files` committed if there are any. */
  static async create(files?: Files, env = cleanEnvironment()): Promise<Repository> {
    const repository = new Repository(folderWith(files ?? {}), env);
    await repository.git('init', '--quiet', '--initial-branch=main');
    if (files) {
      await repository.git('add', '--all');
      await repository.git('commit', '--quiet', '--message=Start');
    }
    return repository;
  }

  /** Git's stdout; any exit code but 0 throws. */
  async git(...args: string[]): Promise<string> {
    return (await succeed(['git', ...args], this)).stdout;
  }

  async pipe(input: string, ...args: string[]): Promise<string> {
    return (await succeed(['git', ...args], { ...this, input })).stdout;
  }

  read(file: string): string {
    return readFileSync(join(this.cwd, file), 'utf8');
  }

  show(revision: string, file: string): Promise<string> {
    return this.git('cat-file', 'blob', `${revision}:${file}`);
  }

  /** Every branch but main. */
  async branches(): Promise<string[]> {
    return linesOf(await this.git('branch', '--format=%(refname:short)')).filter((name) => name !== 'main');
  }
}
