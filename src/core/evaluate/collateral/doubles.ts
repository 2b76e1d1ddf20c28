// Finds code that a change leaves twice: a second definition, a copy of the neighbouring lines, an old body.
import { isTestFile } from '../../locate/roles';
import { isCodeFile } from '../../syntax/file-types';
import type { Definition } from '../../syntax/outline';
import type { GateAnnotation } from '../gate';
import { findWhole, holdsWhole } from '../instruction/mentions';
import { quoted } from '../quote';
import { addedLines, type Comparison, type ComparedHunk } from './comparison';
import type { Judged } from './judged';
import { hasCode, hasWords, indentOfLine, joinLines, type Line, type AnalysedText } from './version';

const HAS_OVERLOADS = /\.(?:java|cs|kts?|h|cc|cpp|cxx|hh|hpp|hxx|d\.[cm]?ts)$/i;
/** Keywords that put a name in a namespace of its own. */
const NAMESPACE = /\b(?:static|type|[gs]et|struct|enum|data|macro_rules)\b|\bself\./g;
/** Blocks that a language lets one open again. */
const REOPENED = /^\s*(?:\w+\s+)*(?:interface|namespace|module|partial|instance)\s/;
const BRANCH = /^\s*(?:#\s*|\}\s*)?(?:if|ifn?def|else|elif|elsif|except|endif|catch|fi|end)\b/m;
const HEADER = /^\s*(?:\w+ ){0,3}(?:def|function|func|fun|sub) ([\w.:?!]+)|^([\w-]+) ?\(\) ?\{/;
const LONGEST_COPY = 200;

interface Double {
  name: string;
  /** The line of each definition, from 1. */
  lines: [number, number];
}

/** Equal for two definitions that cannot stand side by side. Undefined for one that may always be repeated. */
function identityOf(path: string, { lines }: AnalysedText, definition: Definition): string | undefined {
  const { name, owner, range, line, secondary } = definition;
  const [first, text] = [lines[line - 1]?.code ?? '', joinLines(lines.slice(line - 1, range[1]), 'code').trim()];
  const rebinds = range[0] === range[1] && findWhole(text, name).length > 1;
  if (secondary || rebinds || /^(?:_|init)$/.test(name) || REOPENED.test(first)) return undefined;
  const attributes = joinLines(lines.slice(range[0] - 1, line - 1), 'code').trim();
  const isSignature = /\.[cm]?tsx?$/.test(path) && !/\}$|^[^(]*=/.test(text);
  const isVariant =
    HAS_OVERLOADS.test(path) || isSignature || /overload|register|[gs]etter|deleter|cfg/.test(attributes);
  const header = isVariant ? attributes + (isSignature ? text : text.split(/\{\s*$/m, 1).join()) : '';
  return [owner, name, first.slice(0, first.indexOf(name)).match(NAMESPACE), header.replace(/\s/g, '')].join();
}

function findDoubledDefinitions(path: string, version: AnalysedText, definitions: readonly Definition[]): Double[] {
  const seen = new Map<string | undefined, Definition>();
  return definitions.flatMap((definition): Double[] => {
    const { name, range, line, members } = definition;
    const identity = identityOf(path, version, definition);
    const earlier = identity === undefined ? undefined : seen.get(identity);
    seen.set(identity, definition);
    const inner = findDoubledDefinitions(path, version, members);
    if (!earlier) return inner;
    const between = version.lines.slice(earlier.range[1], range[0] - 1);
    const depth = version.lines[line - 1]?.text.search(/\S/) ?? 0;
    const outer = between.filter((one) => one.text.startsWith('#') || indentOfLine(one).length < depth);
    // A variable that is read in between is assigned again on purpose.
    const isVariable = version.lines[line - 1]?.code.replace(/\s/g, '').startsWith(`${name}=`);
    const level = between.filter((one) => indentOfLine(one).length <= depth);
    const isMeant = BRANCH.test(joinLines(outer, 'code')) || (isVariable && holdsWhole(joinLines(level), name));
    return isMeant ? inner : [{ name, lines: [earlier.line, line] }, ...inner];
  });
}

/** The same without a parser: a function's header that comes again in the same indented block. */
function findDoubledHeaders({ lines }: AnalysedText): Double[] {
  const blocks: { depth: number; headers: Map<string, number> }[] = [];
  return lines.filter(hasCode).flatMap((line): Double[] => {
    const [depth, header] = [indentOfLine(line).length, line.code.trim()];
    while ((blocks.at(-1)?.depth ?? -1) > depth) blocks.pop();
    const name = HEADER.exec(line.code)?.slice(1).find(Boolean);
    if (name === undefined) return [];
    if (blocks.at(-1)?.depth !== depth) blocks.push({ depth, headers: new Map() });
    const earlier = blocks.at(-1)?.headers.get(header);
    blocks.at(-1)?.headers.set(header, line.index + 1);
    return earlier === undefined ? [] : [{ name, lines: [earlier, line.index + 1] }];
  });
}

export function findSecondDefinitions(file: Comparison): GateAnnotation[] {
  const { path, before, after } = file;
  const doublesIn = (version: AnalysedText): Double[] => {
    if (version.outline) return findDoubledDefinitions(path, version, version.outline.definitions);
    return isCodeFile(path, version.text) ? findDoubledHeaders(version) : [];
  };
  const known = new Set(doublesIn(before).map(({ name }) => name));
  const added = new Set(addedLines(file).map(({ index }) => index + 1));
  return doublesIn(after)
    .filter(({ name }) => !known.has(name))
    .map(({ name, lines }) => ({
      path,
      line: lines.find((line) => added.has(line)) ?? lines[1],
      message: `it defines ${name} twice; change the old definition in place`,
    }));
}

const codeAround = ({ lines }: AnalysedText, start: number, end: number): Line[] =>
  lines.slice(Math.max(0, start), end).filter(hasCode);

/** New lines that the lines just above or below them say again. */
function findCopy({ before, after }: Comparison, hunk: ComparedHunk): Line | undefined {
  const own = hunk.fresh.filter(hasCode);
  const end = (own.at(-1)?.index ?? 0) + 1;
  const above = codeAround(after, hunk.freshAt - LONGEST_COPY, hunk.freshAt);
  const below = codeAround(after, end, end + LONGEST_COPY);
  for (let count = Math.min(own.length, LONGEST_COPY); count > 0; count--) {
    for (const [copy, original] of [
      [own.slice(-count), below.slice(0, count)],
      [own.slice(0, count), above.slice(-count)],
    ] as const) {
      if (copy.some(({ text }, at) => text !== original[at]?.text)) continue;
      const [first, second] = copy.filter(hasWords);
      const isEnough = second !== undefined || /^\s*(?:return|import|from|#include|use)\b/.test(first?.code ?? '');
      if (isEnough && !joinLines(before.lines.filter(hasCode)).includes(joinLines([...copy, ...copy]))) return first;
    }
  }
  return undefined;
}

/** The old line that a new `return` makes unreachable. */
function findUnreachable({ after }: Comparison, { fresh }: ComparedHunk): Line | undefined {
  const last = fresh.findLast(hasCode);
  if (!last || !after.outline || !/^\s+return\b(?:.*[^\s,\\&|+?:.=([{-])?\s*$/.test(last.masked)) return undefined;
  const isConditional = /\s(?:if|unless)\s(?!.*\selse\s)/.test(last.masked);
  const isOpen = last.masked.split(/[([{]/).length !== last.masked.split(/[)\]}]/).length;
  const [next] = codeAround(after, last.index + 1, last.index + 10);
  const goesOn = /^\s*(?!(?:async )?function\b|(?:case|default|else|end|where)\b|\w+:\s*$)\w/.test(next?.masked ?? '');
  return next && goesOn && !isConditional && !isOpen && indentOfLine(next) === indentOfLine(last) ? next : undefined;
}

/** Old lines that an edit should have replaced. Tests and data repeat themselves on purpose, so there it is not certain. */
export function findLeftovers(file: Comparison): Judged[] {
  const { path } = file;
  return (file.isNew ? [] : file.hunks).flatMap((hunk) => {
    const copy = findCopy(file, hunk);
    // In Haskell, `return` is an ordinary function.
    const line = copy ?? (path.endsWith('.hs') ? undefined : findUnreachable(file, hunk));
    if (!line) return [];
    const what = copy
      ? `a second copy of the lines from ${quoted(line.text)}`
      : `${quoted(line.text)} below a new return`;
    const message = `it leaves ${what}; replace the old lines too`;
    return { path, line: line.index + 1, message, isCertain: !copy || !isTestFile(path) };
  });
}
