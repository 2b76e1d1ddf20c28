// Finds file paths in headings, sentences, comments and fence labels.
import type { Shown } from '../shown';
import type { Name } from './cursor';

const LONGEST_NAME_LINE = 1000;
const DECORATIONS = [
  /^(?:#{1,6}|[-*+>]|\d{1,3}[.)]) (.+)$/,
  /^(.+):$/,
  /^\p{Extended_Pictographic}\uFE0F? (.+)$/u,
  /^\*\*(.+)\*\*$/,
  /^\*([^*]+)\*$/,
  /^`+([^`]+)`+$/,
  /^"(.+)"$/,
  /^'(.+)'$/,
  /^\[([^\]]+)\](?:\([^)]*\))?$/,
  /^(?:={2,9}|-{2,9}) (.+) (?:={2,9}|-{2,9})$/,
  /^(?:\*\*)?(?:(?:new|updated|modified) )?(?:file ?name|file ?path|file|path)(?: \d+)?(?:\*\*)?:(?:\*\*)?(.+)$/i,
  /^(.+) \((?:new|new file|created|updated|modified|changed|complete|full file|renamed)\)$/i,
];
const MARKDOWN_ESCAPE = /\\([_*[\]()])/g;
const COMMENT = /^(?:\/\/|#|--|;|\/\*|<!--) ?(.+?)(?:\*\/|-->)?$/;
const CUSTOMARY_NAME =
  /^(?:[A-Z][a-z]+file|makefile|justfile|LICEN[CS]E|README|CHANGELOG|NOTICE|COPYING|AUTHORS|VERSION|CODEOWNERS|BUILD)$/;
const SENTENCE_WORD =
  /(?:^| )(?:the|an?|is|are|to|in|of|for|and|here|this|now|then|run|see|use|new|file|add|edit|(?:updat|creat|chang|modifi)ed?|modify) /i;
const CREATING = /\b(?:creat(?:e|ed|ing)|new (?:file|module)|save (?:this|it) as)\b/i;

/** Titles such as "Step 1: Add `lib/n.js`" and "**lib/n.js** - helpers". The folder tells a path from `console.log`. */
const TITLES = [/\badd `([^`]+\/[^`]+\.\w+)`[*:]*$/i, /^[#*\d. ]{0,12}[`*]([^`*]+\/[^`*]+\.\w+)[`*]{1,3}(?::| [-–—]) /];

const withoutDotSlash = (path: string): string => path.replace(/^(?:\.\/)+(?=[^/])/, '');

/** Outside the project, or in git's own folder: never to be taken for a shown file. */
export const escapesProject = (path: string): boolean =>
  /^[/\\~]|^[a-z]:|(?:^|[/\\])\.(?:\.|git)(?:[/\\]|$)/i.test(path);

export function shownAs(text: string, shown: Shown): string | undefined {
  const unescaped = text.replace(MARKDOWN_ESCAPE, '$1');
  return [text, text.replaceAll('\\', '/'), unescaped].map(withoutDotSlash).find((path) => shown.has(path));
}

function looksLikePath(text: string): boolean {
  if (/[<>|*?"`=;{}\t]|:\/\/|: |[./:,!]$/.test(text)) return false;
  const hasExtension = /\.\d?[a-z][\w+-]*$|[a-z]\.\d$/i.test(text);
  const isWordPair = /^[A-Z][a-z]+\/[A-Z][a-z]+$/.test(text);
  if (!text.includes(' ')) return hasExtension || (/[/\\]/.test(text) && !isWordPair) || CUSTOMARY_NAME.test(text);
  const [firstWord = '', ...words] = text.split(' ');
  const isSentence = !firstWord.includes('/') && SENTENCE_WORD.test(text);
  return hasExtension && words.length < 6 && !isSentence;
}

/** Backslashes in a new path are Markdown escapes beside slashes, and else separators, unless they could be either. */
function withoutBackslashes(path: string): string {
  if (escapesProject(path)) return path;
  if (path.includes('/')) return path.replace(MARKDOWN_ESCAPE, '$1');
  return path.search(MARKDOWN_ESCAPE) < 0 ? path.replaceAll('\\', '/') : path;
}

function undecorated(text: string, shown: Shown): string {
  for (let depth = 0; depth < DECORATIONS.length && shownAs(text, shown) === undefined; depth++) {
    const inner = DECORATIONS.find((decoration) => decoration.test(text))?.exec(text)?.[1];
    if (inner === undefined) break;
    text = inner.trim();
  }
  return text;
}

/** For places where only a path can stand, such as after `*** Delete File:`. */
export function cleanPath(text: string, shown: Shown): string {
  const written = text.trim();
  const path = shownAs(written, shown) ?? /^(["'`])(.+)\1$/.exec(written)?.[2] ?? written;
  return shownAs(path, shown) ?? withoutDotSlash(path);
}

/** The path, where the line holds one and nothing else but decoration. */
export function pathOnLine(line: string, shown: Shown): string | undefined {
  if (line.length > LONGEST_NAME_LINE) return undefined;
  const text = undecorated(line.trim(), shown);
  const prefix = /^(?:[ab]|path\/to)\//.exec(text)?.[0] ?? '';
  const isRealFolder = prefix !== '' && shown.paths.some((path) => path.startsWith(prefix));
  const known = shownAs(text, shown) ?? (isRealFolder ? undefined : shownAs(text.slice(prefix.length), shown));
  if (known !== undefined) return known;
  const mentionsShownFile = text.includes(' ') && text.split(' ').some((word) => namesShownFile(word, shown));
  return looksLikePath(text) && !mentionsShownFile ? withoutDotSlash(withoutBackslashes(text)) : undefined;
}

export function pathInComment(line: string, shown: Shown): string | undefined {
  const text = line.length > LONGEST_NAME_LINE || line.startsWith('#!') ? undefined : COMMENT.exec(line.trim())?.[1];
  const path = text === undefined ? undefined : pathOnLine(text, shown);
  return path !== undefined && (shown.has(path) || !path.includes(' ')) ? path : undefined;
}

/** As in ```` ```js title="a.js" ````, ```` ```js:a.js ```` or ```` ```a.js ````. */
export function pathInInfo(info: string, shown: Shown): string | undefined {
  if (info.length > LONGEST_NAME_LINE) return undefined;
  const attribute = /\b(?:title|file|filename|path)=(?:"([^"]+)"|(\S+))/.exec(info);
  return pathOnLine(attribute?.[1] ?? attribute?.[2] ?? info.replace(/^[\w+#-]+[: ]/, ''), shown);
}

const namesShownFile = (word: string, shown: Shown): boolean =>
  shownAs(word, shown) !== undefined || shown.endingIn(word).length > 0;

/** Every file a sentence speaks of: shown ones, and new ones that it quotes or says to create. */
export function namesInSentence(line: string, shown: Shown): Name[] {
  if (line.length > LONGEST_NAME_LINE) return [];
  const quoted = [...line.matchAll(/`([^`]+)`/g)].map((match) => match[1] ?? '');
  const words = line.split(/[\s`*"',()]+/).map((word) => word.replace(/[.:;!?]{1,3}$/, ''));
  const titled = TITLES.map((title) => title.exec(line.trim())?.[1]);
  const isNew = (word: string): boolean =>
    (CREATING.test(line) || titled.includes(word)) && !word.includes(' ') && looksLikePath(word);
  const paths = [...quoted, ...words]
    .filter((word) => namesShownFile(word, shown) || (isNew(word) && (quoted.includes(word) || word.includes('/'))))
    .map((word) => cleanPath(word, shown));
  return [...new Set(paths)].map((path) => ({ path, guessed: true }));
}
