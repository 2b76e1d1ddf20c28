// Where a program may be on PATH, and how many arguments fit a command line.
import type { Environment } from '../settings';

/** A variable's name as this environment spells it. Windows knows no case, and mostly says `Path`. */
export const spellingIn = (env: Environment, name: string, isWindows: boolean): string =>
  (isWindows ? Object.keys(env).find((own) => own.toUpperCase() === name) : undefined) ?? name;

/**
 * Where a program may be, in order. Only absolute folders count: Windows, and an empty or relative entry of PATH,
 * would find a file of the repository first.
 */
export function placesFor(program: string, env: Environment, isWindows: boolean): string[] {
  const folders = (env[spellingIn(env, 'PATH', isWindows)] ?? (isWindows ? '' : '/usr/bin:/bin')).split(
    isWindows ? ';' : ':',
  );
  if (!isWindows) return folders.filter((folder) => folder.startsWith('/')).map((folder) => `${folder}/${program}`);
  const absolute = folders
    .map((folder) => folder.replace(/^"|[\\/]?"?$/g, ''))
    .filter((folder) => /^(?:[a-z]:[\\/]|\\\\)/i.test(folder));
  // Git for Windows puts only its cmd folder on PATH, and keeps sh beside it.
  const besideGit = absolute.flatMap(
    (folder) => /^(.*[\\/]git)[\\/](?:cmd|mingw\d+[\\/]bin)$/i.exec(folder)?.[1] ?? [],
  );
  const searched = program === 'sh' ? [...besideGit.map((root) => `${root}\\bin`), ...absolute] : absolute;
  return searched.map((folder) => `${folder}\\${program}.${program === 'npm' ? 'cmd' : 'exe'}`);
}

// Windows allows a command line 32,767 characters.
const LONGEST_LINE = 24_000;

/** Divides arguments among as few command lines as every system takes. */
export function inCommandLines(words: readonly string[]): string[][] {
  const lines: string[][] = [];
  let room = 0;
  for (const word of words) {
    if ((room -= word.length + 3) < 0) {
      lines.push([]);
      room = LONGEST_LINE - word.length - 3;
    }
    lines.at(-1)?.push(word);
  }
  return lines;
}
