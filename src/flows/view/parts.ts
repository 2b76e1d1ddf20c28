// Resolves `PATH:FIRST-LAST` and `PATH::NAME` to lines.
import { AgentError } from '../../core/errors';
import { mergeRanges, splitLines } from '../../core/text/lines';
import { checkedRange, partReadings, rangeNamed, type PartSpec } from '../../core/view/spec';
import { whyUnsendable } from '../../core/policy/sending';
import { showPath } from '../../core/text/quoting';
import type { Parts } from '../../core/task/files';
import type { Can } from '../../effects';
import type { Read } from '../../effects/read';

/** The part that a typed word names, with its path from the root. A file that really has such a name wins. */
export function partTyped(read: Read, typed: string): PartSpec | undefined {
  const fileAt = (text: string): string | undefined => {
    const path = read.locate(text.startsWith(':/') ? read.root + text.slice(1) : text);
    return path !== undefined && read.kindOf(path) ? path : undefined;
  };
  const readings = partReadings(typed);
  if (readings.length === 0 || fileAt(typed)) return undefined;
  return readings.flatMap((spec) => {
    const path = fileAt(spec.path);
    return path === undefined ? [] : { ...spec, path };
  })[0];
}

/** Finds the lines of each part in its file as it is now. A file that cannot be sent is left for the caller to refuse. */
export async function resolveParts(
  fx: Can<'read' | 'syntax'>,
  specs: readonly PartSpec[],
): Promise<Map<string, Parts>> {
  const parts = new Map<string, Parts>();
  if (specs.length === 0) return parts;
  for (const file of await fx.read.load([...new Set(specs.map(({ path }) => path))])) {
    if (file.fault === 'folder')
      throw new AgentError('usage', `${showPath(file.path)} ${whyUnsendable(file)}, and has no parts`);
    if (file.fault) continue;
    const { path, text } = file;
    if (text.includes('\r') && !text.includes('\n')) {
      throw new AgentError(
        'usage',
        `${showPath(path)} ends its lines with CR alone, so to git it is one line, and has no parts`,
        ['name the whole file, or convert its line endings'],
      );
    }
    const ranges = [];
    for (const spec of specs.filter((other) => other.path === path)) {
      ranges.push(
        'range' in spec
          ? checkedRange(path, spec.range, splitLines(text).length)
          : rangeNamed(path, spec.name, await fx.syntax.outline(path, text)),
      );
    }
    parts.set(path, { text, ranges: mergeRanges(ranges) });
  }
  return parts;
}
