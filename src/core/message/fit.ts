// Fits a change into a prompt: every patch where there is room, and otherwise a line for each file with what fits.
import { hunksOf } from '../proposal/patch';
import { folderOf } from '../text/paths';
import { showPath } from '../text/quoting';
import { asLines, plural } from '../text/wording';

export interface ChangedFile {
  path: string;
  renamedFrom?: string;
  before?: string;
  after?: string;
  /** Why its content is not shown, as in "a binary file". */
  hidden?: string;
}

export interface FittedChange {
  text: string;
  /** The files whose patch is not shown in full for lack of room. */
  summarised: string[];
}

const CONTEXT_LINES = 2;
const CUT = '(the rest of this diff is left out)\n';

function readFile({ path, renamedFrom, before, after, hidden }: ChangedFile): { heading: string; patch: string } {
  const hunks = hidden ? [] : hunksOf(before ?? '', after ?? '', CONTEXT_LINES);
  const count = (mark: string): number => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === mark).length;
  const kind =
    before === undefined ? 'added' : after === undefined ? 'deleted' : before === after ? 'mode changed' : 'changed';
  const action = renamedFrom ? `renamed from ${showPath(renamedFrom)}` : hidden ? `${hidden}, not shown` : kind;
  const counts = hunks.length > 0 ? `, +${count('+')} -${count('-')}` : '';
  return {
    heading: `${showPath(path)}: ${action}${counts}\n`,
    patch: hunks.map(({ lines }) => asLines(['@@', ...lines])).join(''),
  };
}

/** For more files than there is room to name: how many each folder has, at the greatest depth that fits. */
function countByFolder(paths: readonly string[], room: number, depth = 4): string {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const folder = folderOf(path).split('/').slice(0, depth).join('/') || '.';
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  const text = asLines([...counts].map(([folder, count]) => `${showPath(folder)}/: ${plural(count, 'changed file')}`));
  return text.length <= room || depth === 0 ? text : countByFolder(paths, room, depth - 1);
}

/** `room` is in characters. The small patches come whole, and the large ones share the rest equally. */
export function fitChange(files: readonly ChangedFile[], room: number): FittedChange {
  const parts = files.map((file) => ({ path: file.path, ...readFile(file), isCut: false }));
  let left = room - parts.reduce((sum, { heading }) => sum + heading.length, 0);
  if (left < 0) {
    const paths = parts.map(({ path }) => path);
    return { text: countByFolder(paths, room), summarised: paths };
  }
  for (const [at, part] of parts.toSorted((a, b) => a.patch.length - b.patch.length).entries()) {
    const share = Math.floor(left / (parts.length - at));
    part.isCut = part.patch.length > share;
    if (part.isCut) {
      const start = part.patch.slice(0, Math.max(0, share - CUT.length)).replace(/[^\n]*$/, '');
      part.patch = start === '' ? '' : start + CUT;
    }
    left -= part.patch.length;
  }
  return {
    text: parts.map(({ heading, patch }) => heading + patch).join(''),
    summarised: parts.filter(({ isCut }) => isCut).map(({ path }) => path),
  };
}
