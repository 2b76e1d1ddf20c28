// Replaces several working files, all or none, without losing a concurrent save.
import {
  chmodSync,
  chownSync,
  copyFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { AgentError, codeOf, messageOf } from '../../core/errors';
import { newStamp } from '../../core/proposal/message';
import { lineage } from '../../core/text/paths';
import { showPath } from '../../core/text/quoting';
import { sameBytes, type Bytes } from '../../core/merge/tree';
import type { Rewrite } from '../../effects/worktree';
import { kindAt, modeOf, readWithoutFollowing, statAt } from '../disk';
import type { Repository } from '../git/repository';
import { privateFolder } from '../store/stored';

interface Step extends Rewrite {
  target: string;
  staged: string;
  backup: string;
}

/** Keeps an existing file's owner and permissions, but for the executable bits that the change sets or clears. */
function stage({ staged, target }: Step, { bytes, mode }: Bytes): void {
  const executable = mode === '100755';
  const existing = statAt(target);
  writeFileSync(staged, bytes, { mode: executable ? 0o777 : 0o666 });
  if (!existing) return;
  try {
    chownSync(staged, existing.uid, existing.gid);
  } catch (error) {
    // Only root may give a file away. Anyone else becomes its owner, as after a checkout.
    if (codeOf(error) !== 'EPERM') throw error;
  }
  const bits = existing.mode & 0o7777;
  const changed = executable ? bits | ((bits & 0o444) >> 2) : bits & ~0o111;
  chmodSync(staged, modeOf(existing) === mode ? bits : changed);
}

function removeEmptyFolders(root: string, path: string): void {
  for (const place of lineage(path).slice(0, -1).reverse()) {
    const folder = join(root, place);
    if (kindAt(folder) !== 'folder' || readdirSync(folder).length > 0 || folder === process.cwd()) return;
    rmdirSync(folder);
  }
}

const holds = (file: string, version: Bytes | null): boolean =>
  version ? statAt(file)?.isFile() === true && sameBytes(readWithoutFollowing(file), version.bytes) : !statAt(file);

function keep(target: string, backup: string): void {
  try {
    linkSync(target, backup);
  } catch {
    // exFAT has no links.
    copyFileSync(target, backup);
  }
}

/** False where the file is no longer what was merged. */
function replace({ target, staged, backup, before, after }: Step): boolean {
  const found = statAt(target);
  if (before && found) keep(target, backup);
  if (!holds(backup, before)) return false;
  if (after) mkdirSync(dirname(target), { recursive: true });
  // An editor that saves by renaming leaves the linked file as it was, so the name is looked at last.
  if (statAt(target)?.ino !== (before ? found?.ino : undefined)) return false;
  if (after) renameSync(staged, target);
  else rmSync(target);
  return true;
}

function undo({ gitDir }: Repository, done: readonly Step[]): void {
  const isIntact = ({ target, after }: Step): boolean => holds(target, after);
  const savedAgain = done.filter((step) => !isIntact(step));
  for (const { target, backup, before } of done.filter(isIntact)) {
    if (before) renameSync(backup, target);
    else rmSync(target);
  }
  const rescued = savedAgain.flatMap(({ path, backup, before }) => {
    if (holds(backup, before)) return [];
    const file = join(privateFolder(gitDir, 'rescued'), newStamp());
    writeFileSync(file, readWithoutFollowing(backup));
    return `${showPath(path)} was saved twice while take wrote it; the earlier save is in ${file}`;
  });
  if (rescued.length > 0) throw new AgentError('conflict', rescued.join('\n'), ['compare the two, and take again']);
}

/**
 * Everything is written aside first and then renamed, so no file is ever half-written. A failure is undone, and so is
 * a save that came between: then it gives that file's path.
 */
export function replaceAll(repo: Repository, files: readonly Rewrite[]): string | undefined {
  const { root, gitDir } = repo;
  // A rename cannot cross file systems, and a linked worktree may be on another.
  const staging =
    statSync(gitDir).dev === statSync(root).dev ? join(privateFolder(gitDir), 'take') : join(root, '.git-agent-take');
  const steps = files.map((file, index) => ({
    ...file,
    target: join(root, file.path),
    staged: join(staging, `${index}.new`),
    backup: join(staging, `${index}.old`),
  }));
  const done: Step[] = [];
  try {
    rmSync(staging, { recursive: true, force: true });
    mkdirSync(staging, { mode: 0o700 });
    for (const step of steps) if (step.after) stage(step, step.after);
    const refused = steps.find((step) => !(replace(step) && done.push(step)));
    // An editor that had the file open has written to the old one, which is now the backup.
    const saved = refused ?? done.find(({ backup, before }) => !holds(backup, before));
    if (saved) undo(repo, done.splice(0));
    return saved?.path;
  } catch (error) {
    undo(repo, done);
    if (error instanceof AgentError) throw error;
    throw new AgentError('usage', `cannot write the working files, so none was changed: ${messageOf(error)}`);
  } finally {
    for (const { path } of steps) removeEmptyFolders(root, path);
    rmSync(staging, { recursive: true, force: true });
  }
}
