// Looks for files by their place: beside a file, above it, or by the end of their path.
import { baseName, folderOf, lineage } from '../../text/paths';
import { byNearness, type Project } from '../project';

/** Resolves `.` and `..`. The root is `.`, and a path above it starts with `..`. */
export function joinPath(...parts: string[]): string {
  const joined: string[] = [];
  for (const part of parts.join('/').split('/')) {
    if (part === '..' && joined.length > 0 && joined.at(-1) !== '..') joined.pop();
    else if (part !== '.' && part !== '') joined.push(part);
  }
  return joined.join('/') || '.';
}

/** The folders that hold `path`, innermost first. */
export const foldersAbove = (path: string): string[] => [...new Set([...lineage(folderOf(path)).reverse(), '.'])];

/** The files above `path` whose name matches, nearest first. */
export const filesAbove = (project: Project, path: string, name: RegExp): string[] =>
  foldersAbove(path).flatMap((folder) => project.inFolder(folder).filter((file) => name.test(baseName(file))));

export const endsWithPath = (path: string, end: string): boolean => path === end || path.endsWith(`/${end}`);

export const filesEndingWith = (project: Project, end: string, origin: string): string[] =>
  byNearness(
    project.named(baseName(end)).filter((path) => endsWithPath(path, end)),
    origin,
  );
