// Refuses a result that holds reply syntax: markers, tags, fences, end tokens, or a listing's margins.
// It reads the result, so it holds for every format. What the file had before, or the instruction spells out, is content.
import { refusal, type BadBlock } from '../edit';
import { fenceOn } from '../read/fence';
import { isDirective, isReplaceMarker, isSearchMarker } from '../read/markers';
import { isLoneClosingTag, opensReasoning } from '../read/reasoning';
import { isBlank, isPatchFile, isProseFile, quoteLine, withoutBom } from '../text';

const CONTROL_TOKEN = /(?:<[|｜][^<>\s]{1,40}>|<[^<>\s]{1,40}[|｜]>|<(?:end_of_turn|eos|\/s)>|\[\/INST\])$/;
const FILE_TAG = /^(?:<file(?:-\d+)? path="|<\/file(?:-\d+)?>\s*$)/;
const PATH_COMMENT = /^(?:\/\/|#|--|;|\/\*|<!--) ?(?:file(?: ?name| ?path)?: ?)?(\S+\.\w+)(?: ?\*\/| ?-->)?$/i;
const MARGINS = [/^\s*\d+(?: ?[|:│→] ?|\t| {1,2})/, /^\+/, /^> ?/];

export const leaked = (line: string): BadBlock =>
  refusal(`the line ${quoteLine(line)} is reply syntax, and would be written into the file`);

/** A document may show any of the formats in a code block of its own. */
function outsideFences(lines: readonly string[]): string[] {
  let inside = false;
  return lines.filter((line) => !(inside = inside !== !!fenceOn(line)));
}

/** A listing's numbers or a diff's signs, in front of the file's own lines. */
function findMargin(oldLines: readonly string[], fresh: readonly string[]): string | undefined {
  const own = new Set(oldLines.map((line) => line.trim()));
  const isCopy = (line: string, margin: RegExp): boolean =>
    margin.test(line) && /\p{L}/u.test(line) && own.has(line.replace(margin, '').trim());
  const marksAll = (margin: RegExp): boolean => {
    const copies = fresh.filter((line) => isCopy(line, margin)).length;
    return copies >= 2 && copies < fresh.length;
  };
  return MARGINS.some((margin) => fresh.every((line) => margin.test(line)) && marksAll(margin)) ? fresh[0] : undefined;
}

/** A tag with no partner in the file. */
function isUnpairedTag(line: string, text: string): boolean {
  const [, closing, name] = /^<(\/?)([\w:-]+)>$/.exec(line.trim()) ?? [];
  if (name === undefined || /^(?:br|hr|p|html|body)$/i.test(name)) return false;
  return !new RegExp(closing ? `<${name}[\\s>]` : `</${name}>`).test(text);
}

export function leakIn(path: string, before: string, after: string, instruction: string): BadBlock | undefined {
  if (isPatchFile(path)) return undefined;
  const [oldLines = [], lines = []] = [before, after].map((text) =>
    withoutBom(text)
      .split(/\r?\n/)
      .filter((line) => !isBlank(line)),
  );
  const [old, isCode] = [new Set(oldLines), !isProseFile(path)];
  const isNew = (line: string): boolean => !old.has(line) && !instruction.includes(line.trim());
  const fresh = (isCode ? lines : outsideFences(lines)).filter(isNew);
  const edges = [lines[0] ?? '', lines.at(-1) ?? ''].filter(isNew);
  const firstOfKind = (isKind: (line: string) => boolean): string | undefined => {
    const line = fresh.find(isKind);
    return line === undefined || oldLines.some(isKind) ? undefined : line;
  };
  const tokens = fresh.filter((line) => {
    const token = /[>\]]\s*$/.test(line.slice(-9)) && CONTROL_TOKEN.exec(line.trimEnd().slice(-50))?.[0];
    return (
      token && !instruction.includes(token) && !before.includes(token) && !(token === '</s>' && after.includes('<s>'))
    );
  });
  const label = PATH_COMMENT.exec(lines[0] ?? '')?.[1];
  const isLabel =
    isCode && label !== undefined && `/${path}`.endsWith(`/${label}`) && before !== '' && !instruction.includes(label);
  const isSigned = (line: string): boolean => /^\+(?!\+)/.test(line);
  const removes = fresh.some((line) => line.startsWith('-') && (old.has(line.slice(1)) || old.has(line.slice(2))));
  const line =
    firstOfKind(
      (text) =>
        (/^[<>+-]{4}/.test(text) && (isSearchMarker(text) || isReplaceMarker(text))) ||
        /^@@ -\d/.test(text) ||
        isDirective(text),
    ) ??
    (/<file(?:>| (?!path="))/.test(after) ? undefined : firstOfKind((text) => FILE_TAG.test(text))) ??
    (lines.some(opensReasoning) ? undefined : firstOfKind(isLoneClosingTag)) ??
    (tokens.length === 1 ? tokens[0] : undefined) ??
    (removes || (isCode && fresh.every(isSigned) && /[=:({]/.test(before)) ? firstOfKind(isSigned) : undefined) ??
    edges.find(
      (text) => isUnpairedTag(text, after) || (isCode && text.trimStart().startsWith('```') && !before.includes('```')),
    ) ??
    (isLabel && isNew(lines[0] ?? '') ? lines[0] : undefined) ??
    (isCode || !lines.some((text) => old.has(text)) ? findMargin(oldLines, fresh) : undefined);
  return line === undefined ? undefined : leaked(line);
}
