// Which spellings of a path are safe on every file system.
import { CONTROL } from '../text/paths';

const HFS_IGNORED = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const GIT_FOLDER = /^(\.git|git~1)$/;
const SHORT_NAME_OF_GIT_FILE = /^(gitmod|gitatt|gi7eba|gi7d29)~\d$/;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)/i;

/** Names with one key are the same file on macOS or Windows. */
export const clashKey = (name: string): string =>
  /^[ -~]*$/.test(name)
    ? name.toLowerCase()
    : name.replace(HFS_IGNORED, '').normalize('NFC').toUpperCase().toLowerCase().normalize('NFC');

/** As `clashKey`, and without the stream suffix and the trailing dots and spaces that NTFS drops. */
function plainName(name: string): string {
  const key = clashKey(name);
  let end = key.includes(':') ? key.indexOf(':') : key.length;
  while (end > 0 && '. '.includes(key.charAt(end - 1))) end -= 1;
  return key.slice(0, end);
}

// Letters, digits and the like, with no name that starts or ends in a dot: most paths, and never a faulty one.
const ORDINARY = /^[\w-]+([./][\w-]+)*$/;

export const plainPath = (path: string): string =>
  ORDINARY.test(path) ? path.toLowerCase() : path.split('/').map(plainName).join('/');

/** Why no setting can allow this path, going by its spelling alone. */
export function spellingFault(path: string): string | undefined {
  if (ORDINARY.test(path)) return undefined;
  if (CONTROL.test(path) || /\p{Surrogate}/u.test(path)) return 'holds a control character';
  if (/^([/\\]|[a-z]:[/\\])/i.test(path)) return 'is an absolute path';
  const names = path.split(/[/\\]/);
  if (names.includes('..')) return "holds '..'";
  if (names.map(plainName).some((name) => GIT_FOLDER.test(name) || SHORT_NAME_OF_GIT_FILE.test(name))) {
    return "is inside git's own files";
  }
  if (path.split('/').some((name) => name === '' || name === '.')) return 'is not a plain path';
  return undefined;
}

/** Why a file or folder may not be created under this name: some clone could not check it out. */
export function newNameFault(name: string): string | undefined {
  if (name.includes('\\')) return 'holds a backslash';
  if (WINDOWS_DEVICE.test(name)) return 'holds a name that Windows reserves for a device';
  if (new TextEncoder().encode(name).length > 255) return 'holds a name longer than 255 bytes';
  return undefined;
}
