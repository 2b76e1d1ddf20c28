// Collects what is to be shown next, one excerpt for each file, within a number of characters.
import { TAG_CHARS } from '../../core/locate/places';
import { filesByPath } from '../../core/task/changes';
import type { ShownFile } from '../../core/task/files';
import { mergeRanges, splitLines, subtractRanges, type LineRange } from '../../core/text/lines';
import { followParts, shownRanges, textsAt } from '../../core/view/extent';
import type { LoadedFile } from '../../effects/read';
import { describePlace } from './places';

export interface Excerpt {
  file: LoadedFile;
  /** Absent for the whole file. */
  ranges?: LineRange[];
  /** Of the definitions that it holds. */
  names?: string[];
}

export const describeExcerpts = (excerpts: readonly Excerpt[]): string =>
  excerpts.map(({ file: { path }, ranges, names = [] }) => describePlace({ path, ranges, names })).join(', ');

const sizeOf = ({ file, ranges }: Excerpt): number =>
  textsAt(file.text, ranges).reduce((sum, text) => sum + text.length + TAG_CHARS, 0);

export class Excerpts {
  private readonly added = new Map<string, Excerpt>();
  private readonly earlier: Map<string, ShownFile>;

  /** `shown` is what the model has already, and `room` the characters that may still be added. */
  constructor(
    shown: readonly ShownFile[],
    public room: number,
  ) {
    this.earlier = filesByPath(shown);
  }

  get all(): Excerpt[] {
    return [...this.added.values()];
  }

  /** The lines of a file that the model has, or is about to get. */
  rangesIn({ path, text }: LoadedFile): LineRange[] {
    const [earlier, added] = [this.earlier.get(path), this.added.get(path)];
    const known = [earlier ? shownRanges(followParts(earlier, text)) : [], added ? added.ranges : []];
    return known.flatMap((ranges) => ranges ?? [[1, Infinity]]);
  }

  holds({ file, ranges }: Excerpt): boolean {
    const wanted = ranges ?? [[1, Math.max(1, splitLines(file.text).length)]];
    return subtractRanges(wanted, this.rangesIn(file)).length === 0;
  }

  /** Adds the excerpt if it fits. True if the model has it afterwards. */
  add(excerpt: Excerpt): boolean {
    if (this.holds(excerpt)) return true;
    const { file, ranges, names = [] } = excerpt;
    const before = this.added.get(file.path);
    const joined = {
      file,
      ranges: ranges && mergeRanges([...(before?.ranges ?? []), ...ranges]),
      names: [...(before?.names ?? []), ...names],
    };
    const cost = sizeOf(joined) - (before ? sizeOf(before) : 0);
    if (cost > this.room) return false;
    this.room -= cost;
    this.added.set(file.path, joined);
    return true;
  }
}
