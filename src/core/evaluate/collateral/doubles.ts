import type { Span } from '../../text/differences';
import type { Problem } from '../../reply/result';
import { indentOf, isProseFile } from '../../reply/text';
import type { Intent } from '../../intent';
import { bracketDepth } from '../../reply/parts/imports';
import type { Definition } from '../../syntax/outline';
import { linesNamed, quoted } from '../quote';
import { codeIn, isTelling, substanceOf, type Comparison, type Side } from './comparison';
import { identifiersIn } from './concern';

const HAS_OVERLOADS = /\.(?:java|h|cc|cpp|cxx|hh|hpp|hxx)$/i;
/** Marks of a definition that is one of several on purpose. */
const VARIANT =
  /@(?:\w+\.)*(?:overload|setter|getter|deleter|register)\b|#\[cfg|^\s*(?:static\s+)?[gs]et\s|^\s*(?:export\s+)?(?:declare\s+)?(?:interface|namespace|module)\s/m;
const BRANCH = /^\s*(?:#\s*)?(?:else|elif|except|endif|\} ?else|\} ?catch)\b/m;
const HEADER = /^\s*(?:\w+ ){0,3}(?:def|function|func|fun|sub) ([\w.:?!]+)|^([\w-]+) ?\(\) ?\{/;
const LONGEST_COPY = 200;

/** The names that are defined more than once side by side, each with its count. */
function doubled(
  path: string,
  side: Side,
  definitions: readonly Definition[],
  into = new Map<string, number>(),
): typeof into {
  const seen = new Map<string, Definition>();
  for (const definition of definitions) {
    const { name, owner = '', range, line, secondary, members } = definition;
    doubled(path, side, members, into);
    const text = side.lines.slice(range[0] - 1, range[1]).join('');
    const header =
      side.essences
        .slice(line - 1, range[1])
        .join('')
        .split('{', 1)[0] ?? '';
    const rebinds = range[0] === range[1] && identifiersIn(text).filter((word) => word === name).length > 1;
    if (
      secondary ||
      rebinds ||
      /^(?:_|init)$/.test(name) ||
      VARIANT.test(side.lines.slice(range[0] - 1, line).join(''))
    )
      continue;
    const key = [
      owner,
      name,
      /^\s*(?:static|(?:export )?type)\b/.test(side.lines[line - 1] ?? ''),
      HAS_OVERLOADS.test(path) && header,
    ].join();
    const earlier = seen.get(key);
    if (earlier && !BRANCH.test(side.lines.slice(earlier.range[1], range[0] - 1).join('')))
      into.set(name, (into.get(name) ?? 0) + 1);
    seen.set(key, definition);
  }
  return into;
}

/** The same without a parser: a function's header that comes again, with no other block begun between. */
function doubledHeaders({ lines }: Side): Map<string, number> {
  const [counts, seen] = [new Map<string, number>(), new Map<string, number>()];
  for (const line of lines) {
    const depth = indentOf(line).length;
    for (const [header, own] of seen) if (line.trim() !== '' && depth < own) seen.delete(header);
    const name = HEADER.exec(line)?.slice(1).find(Boolean);
    if (name === undefined) continue;
    if (seen.has(line.trim())) counts.set(name, (counts.get(name) ?? 0) + 1);
    seen.set(line.trim(), depth);
  }
  return counts;
}

function doubledDefinitions({ path, before, after }: Comparison): string[] {
  const [old, fresh] = [before, after].map((side) =>
    side.outline ? doubled(path, side, side.outline.definitions) : isProseFile(path) ? undefined : doubledHeaders(side),
  );
  return [...(fresh ?? [])]
    .filter(([name, count]) => count > (old?.get(name) ?? 0))
    .map(([name]) => `it defines ${name} twice; change the old definition in place`);
}

/** New lines that the lines just above or below them say again. */
function copiedIn({ before, after }: Comparison, fresh: Span): Span | undefined {
  const solid = (span: Span): number[] =>
    codeIn(after, { start: Math.max(0, span.start), end: Math.min(span.end, after.lines.length) });
  const textOf = (lines: readonly number[]): string => lines.map((at) => after.essences[at]).join('\n');
  const own = solid(fresh);
  const above = solid({ start: fresh.start - LONGEST_COPY, end: fresh.start });
  const below = solid({ start: fresh.end, end: fresh.end + LONGEST_COPY });
  for (let count = Math.min(own.length, LONGEST_COPY); count > 0; count--) {
    for (const [copy, original] of [
      [own.slice(-count), below.slice(0, count)],
      [own.slice(0, count), above.slice(-count)],
    ] as const) {
      if (original.length < count || copy.some((at, index) => after.lines[at] !== after.lines[original[index] ?? -1]))
        continue;
      const telling = copy.filter((at) => isTelling(after.lines[at] ?? ''));
      const isEnough =
        telling.length > 1 || /^\s*(?:return|import|from|#include|use)\b/.test(after.lines[telling[0] ?? -1] ?? '');
      const old = before.essences.filter(Boolean).join('\n');
      if (isEnough && !old.includes(`${textOf(copy)}\n${textOf(copy)}`))
        return { start: copy[0] ?? 0, end: (copy.at(-1) ?? 0) + 1 };
    }
  }
  return undefined;
}

/** A new `return` with the old body still below it. */
function leftBehind({ before, after }: Comparison, fresh: Span): number | undefined {
  const last = codeIn(after, fresh).at(-1) ?? -1;
  const [next = -1] = codeIn(after, { start: fresh.end, end: Math.min(fresh.end + 10, after.lines.length) });
  const [line = '', following = ''] = [after.lines[last], after.lines[next]];
  const ends = /^\s+return\b.*[^\s,\\&|+?:.=-]\s*$/.test(line) && bracketDepth(line) === 0;
  const goesOn =
    indentOf(following) === indentOf(line) &&
    /^\s*(?!(?:async )?function\b|case\b|default\b|else\b|\w+:\s*$)\w/.test(following);
  return before.outline && ends && goesOn ? next : undefined;
}

/** Code that the change leaves twice. */
export function doublesIn(file: Comparison, intent: Intent): Problem[] {
  const { path, after } = file;
  const reasons = doubledDefinitions(file);
  const isSilent = intent.text === '';
  for (const { fresh } of reasons.length > 0 || !file.exists.before ? [] : substanceOf(file)) {
    // Without an instruction, only source code is sure not to mean its repeats.
    const copy = intent.repeats || (isSilent && !after.outline?.definitions.length) ? undefined : copiedIn(file, fresh);
    const dead = copy ? undefined : leftBehind(file, fresh);
    if (copy)
      reasons.push(
        `it leaves a second copy of ${linesNamed(copy)}, from ${quoted(after.lines[copy.start] ?? '')}; replace the old lines too`,
      );
    if (dead !== undefined)
      reasons.push(
        `it leaves the old ${quoted(after.lines[dead] ?? '')} below a new return; replace the old lines too`,
      );
  }
  return reasons.map((reason) => ({ path, reason }));
}
