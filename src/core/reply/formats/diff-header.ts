// Parses a unified diff's file header, with git's extended lines.
import type { Cursor } from '../read/cursor';
import { isFileHeader } from '../read/markers';
import { cleanPath, escapesProject, shownAs } from '../read/names';
import type { Shown } from '../shown';

export interface DiffHeader {
  /** Null for /dev/null. */
  from: string | null;
  to: string | null;
  /** Git's extended lines by their keyword, such as `new mode`. */
  fields: Map<string, string>;
  end: number;
}

const FIELD =
  /^(index|(?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|Binary files|GIT binary) (.*)$/;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

function decodeOctal(run: string): string {
  const bytes = run.split('\\').slice(1);
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(Uint8Array.from(bytes, (byte) => parseInt(byte, 8)));
}

/** Git quotes an unusual path as C would, with its UTF-8 bytes in octal. */
function unquote(path: string): string {
  if (!path.startsWith('"') || !path.endsWith('"')) return path;
  return path
    .slice(1, -1)
    .replace(/(?:\\[0-7]{3}){1,1024}|\\(.)/g, (run, char?: string) =>
      char ? (ESCAPES[char] ?? char) : decodeOctal(run),
    );
}

function pathOnHeaderLine(line = ''): string | null {
  const written = line.slice(4).split('\t')[0]?.trim() ?? '';
  // Git quotes a name that holds a backslash, so a bare one is a Windows separator.
  const path = /^[ab]\\/.test(written) ? written.replaceAll('\\', '/') : unquote(written);
  return /^(?:[ab]?\/)?dev\/null$/.test(path) ? null : path;
}

/** Without a rename the two paths are equally long, which splits the line even where they hold spaces. */
function pathsOnGitLine(line: string): [string, string] {
  const both = line.slice('diff --git '.length);
  const middle = Math.floor(both.length / 2);
  const gap = both[middle] === ' ' ? middle : both.search(/ "?b\//);
  return gap < 0 ? ['', ''] : [unquote(both.slice(0, gap)), unquote(both.slice(gap + 1))];
}

function withoutPrefixes(from: string | null, to: string | null, shown: Shown): (string | null)[] {
  const sides = [from, to];
  const isShown = (path: string | null): boolean => path !== null && shownAs(path, shown) !== undefined;
  const rests = sides.map((path) => path?.slice(path.indexOf('/') + 1) ?? null);
  if ((from === null || from.startsWith('a/')) && (to === null || to.startsWith('b/'))) return rests;
  if (isShown(from) && from === to) return sides;
  const hasOtherPrefixes = from !== to && rests[0] === rests[1] && !sides.some((path) => escapesProject(path ?? ''));
  if (hasOtherPrefixes && !sides.some(isShown) && isShown(rests[0] ?? null)) return rests;
  return sides.map((path) => (isShown(path) ? path : (path?.replace(/^[ab]\//, '') ?? null)));
}

/** Reads from `diff --git` or `---` up to the first hunk. */
export function readDiffHeader({ lines, at, shown }: Cursor): DiffHeader {
  const fields = new Map<string, string>();
  let sides: [string | null, string | null] = ['', ''];
  let end = at;
  if (lines[at]?.startsWith('diff --git ')) {
    sides = pathsOnGitLine(lines[at].trimEnd());
    for (let field; (field = FIELD.exec(lines[++end] ?? ''));) fields.set(field[1] ?? '', field[2]?.trimEnd() ?? '');
  }
  if (isFileHeader(lines, end)) {
    sides = [pathOnHeaderLine(lines[end]), pathOnHeaderLine(lines[end + 1])];
    fields.set('---', '');
    end += 2;
  }
  const [from, to] = withoutPrefixes(...sides, shown);
  const side = (path: string | null | undefined, direction: string): string | null => {
    const stated = fields.get(`rename ${direction}`) ?? fields.get(`copy ${direction}`);
    if (stated !== undefined) return unquote(stated);
    return typeof path === 'string' ? cleanPath(path, shown) : null;
  };
  return {
    from: fields.has('new file mode') ? null : side(from, 'from'),
    to: fields.has('deleted file mode') ? null : side(to, 'to'),
    fields,
    end,
  };
}
