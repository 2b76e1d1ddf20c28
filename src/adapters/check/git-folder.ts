// Makes a private .git for the checkout: the user's history, refs and index, and no way to write to them.
import { cpSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Repository } from '../git/repository';
import { anyExit, splitNul } from '../git/run';
import { entriesOf, unlessUnreadable } from './copy';

export interface GitFolders {
  gitDir: string;
  commonDir: string;
}

/** Those of a submodule or another repository inside the working tree. */
export function gitFoldersAt(folder: string): GitFolders | undefined {
  return unlessUnreadable(() => {
    const [dotGit, read] = [join(folder, '.git'), (file: string): string => readFileSync(file, 'utf8').trim()];
    const gitDir = statSync(dotGit).isFile() ? resolve(folder, read(dotGit).replace(/^gitdir: /, '')) : dotGit;
    const pointer = join(gitDir, 'commondir');
    const commonDir = existsSync(pointer) ? resolve(gitDir, read(pointer)) : gitDir;
    return existsSync(join(commonDir, 'objects')) ? { gitDir, commonDir } : undefined;
  });
}

/** The rest may hold a key, run a hook, or lead back to the user's tree. */
const KEPT_CONFIG =
  /^(core\.(?!worktree|bare|hookspath|fsmonitor|sshcommand|askpass)|extensions\.(?!worktreeconfig)|user\.|submodule\.|filter\.lfs\.|remote\.|branch\..*\.(remote|merge)$)/;
/** A copied file has the same size and time as the index says, but another inode. */
const FOR_A_COPY = '[core]\ncheckStat = minimal\ntrustctime = false\n[gc]\nauto = 0\n';

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

function configLine(entry: string): string {
  const [, section, subsection, name, value = 'true'] =
    /^([^.]+)\.(?:(.*)\.)?([^.\n]+)(?:\n([^]*))?$/.exec(entry) ?? [];
  const header = subsection === undefined ? section : `${section} ${quoted(subsection)}`;
  return `[${header}]\n${name} = ${quoted(value.replace(/(?<=https?:\/\/)[^/@]*@/, ''))}\n`;
}

/** `objects` is where the check will see the user's objects, which it borrows as an alternate. */
export async function writeGitFolder(
  repo: Repository,
  { gitDir, commonDir }: GitFolders,
  to: string,
  objects: string,
): Promise<void> {
  for (const folder of ['objects/info', 'refs']) mkdirSync(join(to, folder), { recursive: true });
  const shared = ['refs', 'packed-refs', 'reftable', 'shallow', 'info'].map((name) => [commonDir, name] as const);
  const own = entriesOf(gitDir).filter(({ name }) => /^(HEAD|index|sharedindex\..*)$/.test(name));
  for (const [folder, name] of [...shared, ...own.map(({ name }) => [gitDir, name] as const)])
    unlessUnreadable(() => cpSync(join(folder, name), join(to, name), { recursive: true, dereference: true }));
  writeFileSync(join(to, 'objects/info/alternates'), `${objects}\n`);
  const { text } = await repo.git(['config', '-z', '--list', '--file', join(commonDir, 'config')], anyExit);
  const kept = splitNul(text).filter((entry) => KEPT_CONFIG.test(entry.split('\n', 1)[0] ?? ''));
  writeFileSync(join(to, 'config'), kept.map(configLine).join('') + FOR_A_COPY);
}
