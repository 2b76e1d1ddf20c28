import type { Intent } from '../../intent';
import { fenceOn } from '../read/fence';
import { isReplaceMarker, isSearchMarker } from '../read/markers';
import { isBlank, isPatchFile, isProseFile } from '../text';

const CONTROL_TOKEN = /(?:<[|｜][^<>\s]{1,40}>|<[^<>\s]{1,40}[|｜]>|<(?:end_of_turn|eos|\/s)>|\[\/INST\])\s*$/;
const LONE_TAG = /^<(\/?)([\w:-]+)>$/;
const MARGINS = [/^\s*\d+(?: ?[|:│→] ?|\t| {1,2})/, /^\+/, /^> ?/];

/** A margin that stands before the file's own lines, as a listing's numbers or a diff's plus signs do. */
function marginIn(old: ReadonlySet<string>, fresh: readonly string[]): string | undefined {
  const trimmed = new Set([...old].map((line) => line.trim()));
  for (const margin of MARGINS) {
    const marked = fresh.filter((line) => margin.test(line));
    const copies = marked.filter((line) => /\p{L}/u.test(line) && trimmed.has(line.replace(margin, '').trim()));
    if (copies.length >= 2 && marked.length === fresh.length && copies.length < marked.length) return marked[0];
  }
  return undefined;
}

/** New lines that all begin with a diff's plus sign, in code that has no such line. */
const plusSignsIn = (oldLines: readonly string[], fresh: readonly string[]): string | undefined =>
  fresh.every((line) => /^\+(?!\+)/.test(line)) &&
  !oldLines.some((line) => line.startsWith('+')) &&
  oldLines.some((line) => /[=:({]/.test(line))
    ? fresh[0]
    : undefined;

/** A tag alone on the first or last line, with no partner in the file. */
function unpairedTag(edges: readonly string[], text: string): string | undefined {
  return edges.find((line) => {
    const [, closing, name] = LONE_TAG.exec(line.trim()) ?? [];
    const partner = closing ? new RegExp(`<${name}[\\s>]`) : new RegExp(`</${name}>`);
    return name !== undefined && !/^(?:br|hr|p|html|body)$/i.test(name) && !partner.test(text);
  });
}

/**
 * A line of a changed file that belongs to the reply and not to the file. Judged on the result, it holds for every
 * format. What the file had before, or the instruction spells out, is content.
 */
export function residueIn(path: string, before: string, after: string, intent: Intent): string | undefined {
  if (isPatchFile(path)) return undefined;
  const [oldLines, lines] = [before.split(/\r?\n/), after.split(/\r?\n/).filter((line) => !isBlank(line))];
  const old = new Set(oldLines);
  const fresh = lines.filter((line) => !old.has(line));
  const isNew = (isKind: (line: string) => boolean): string | undefined => {
    const line = fresh.find((text) => isKind(text) && !intent.spells(text.trim()));
    return line === undefined || oldLines.some(isKind) ? undefined : line;
  };
  const isCode = !isProseFile(path);
  const edges = [lines[0] ?? '', lines.at(-1) ?? ''].filter((line) => !old.has(line) && !intent.spells(line.trim()));
  const endsInToken = (line: string): boolean => {
    const token =
      line.includes('>') || line.includes(']') ? CONTROL_TOKEN.exec(line.slice(-50))?.[0].trim() : undefined;
    return (
      token !== undefined &&
      !intent.spells(token) &&
      !before.includes(token) &&
      !(token === '</s>' && after.includes('<s>'))
    );
  };
  return (
    (fresh.filter(endsInToken).length === 1 ? isNew(endsInToken) : undefined) ??
    (isCode
      ? isNew((line) => /^[<>+-]{4}/.test(line) && (isSearchMarker(line) || isReplaceMarker(line)))
      : undefined) ??
    (isCode && !before.includes('```') ? edges.find((line) => fenceOn(line)?.marks.startsWith('`')) : undefined) ??
    (isCode && !intent.spells(fresh[0]?.trim() ?? '') ? plusSignsIn(oldLines, fresh) : undefined) ??
    unpairedTag(edges, after) ??
    (isCode || fresh.length === lines.length ? marginIn(old, fresh) : undefined)
  );
}
