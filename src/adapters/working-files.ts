// Opens working files, and says why one cannot be sent.
import type { Stats } from 'node:fs';
import type { FileMode } from '../core/reply/result';
import { codeOf } from '../core/errors';
import { LIMITS } from '../core/limits';
import { spellingFault } from '../core/policy/names';
import { looksSecret, type Faulty, type Unsendable } from '../core/policy/sending';
import {
  kindAt,
  modeOf,
  obstacleFinder,
  readTextWithoutFollowing,
  readWithoutFollowing,
  statAt,
  textFault,
} from './disk';

/** A regular file of a size that may be sent. */
export interface FoundFile {
  path: string;
  fault?: undefined;
  bytes: number;
  mode: FileMode;
}

export interface OpenedFile extends FoundFile {
  content: Buffer;
  text: string;
  secret: boolean;
}

function statFault(file: string, stats: Stats): Unsendable | undefined {
  if (stats.isFile()) return stats.size > LIMITS.fileBytes ? 'large' : undefined;
  if (stats.isSymbolicLink()) return 'symlink';
  if (!stats.isDirectory()) return 'special';
  return kindAt(file) === 'submodule' ? 'submodule' : 'folder';
}

function unreadable(path: string, error: unknown): Faulty {
  if (codeOf(error) === undefined) throw error;
  return { path, fault: 'unreadable' };
}

/** Synchronous, as `openFile` is, since thousands of small reads are several times faster so. */
export function findFiles(root: string, paths: readonly string[]): (FoundFile | Faulty)[] {
  const obstacleOn = obstacleFinder(root);
  return paths.map((path) => {
    if (spellingFault(path)) return { path, fault: 'spelling' };
    try {
      const obstacle = obstacleOn(path)?.kind;
      if (obstacle) return { path, fault: obstacle === 'file' ? 'missing' : obstacle };
      const file = `${root}/${path}`;
      const stats = statAt(file);
      if (!stats) return { path, fault: 'missing' };
      const fault = statFault(file, stats);
      return fault ? { path, fault } : { path, bytes: stats.size, mode: modeOf(stats) };
    } catch (error) {
      return unreadable(path, error);
    }
  });
}

export function openFile(root: string, file: FoundFile | Faulty): OpenedFile | Faulty {
  if (file.fault) return file;
  const { path, mode } = file;
  try {
    const content = readWithoutFollowing(`${root}/${path}`);
    const fault = textFault(content);
    if (fault) return { path, fault };
    const text = content.toString();
    return { path, mode, bytes: content.length, content, text, secret: looksSecret(path, text) };
  } catch (error) {
    return unreadable(path, error);
  }
}

/** `openFile` without the bytes, which lets Node read in one call. Only a NUL or U+FFFD can be the sign of a fault. */
export function screenFile(
  root: string,
  file: FoundFile | Faulty,
): Pick<OpenedFile, 'path' | 'fault' | 'secret'> | Faulty {
  if (file.fault) return file;
  const { path } = file;
  try {
    const text = readTextWithoutFollowing(`${root}/${path}`);
    return /[\0\ufffd]/.test(text) ? openFile(root, file) : { path, secret: looksSecret(path, text) };
  } catch (error) {
    return unreadable(path, error);
  }
}
