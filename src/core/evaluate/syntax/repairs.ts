// Proposes trial repairs of common slips. If one of them makes a parse error go, the error is a slip and not new syntax.
// A repaired text is only ever parsed. It is never committed.
import type { LanguageName } from '../../syntax/language';
import type { LineRange } from '../../text/lines';
import { chooseMasker } from './brackets';
import { rangeAroundHunk, type LineFault, type TextChange } from './change';

interface Repair {
  cause: string;
  /** Matched in a line whose strings are zeros and whose comments are spaces. */
  pattern: RegExp;
  replacement: string;
  /** All, if absent. */
  languages?: LanguageName[];
}

const LINE_END = /(?<=[^\s,;:{([])(?=\s*$)/g;
const C_FAMILY: LanguageName[] = ['c', 'cpp'];
const WITH_BRACES: LanguageName[] = [
  'javascript',
  'typescript',
  'java',
  'csharp',
  'php',
  'rust',
  'go',
  'kotlin',
  ...C_FAMILY,
];

const missing = (token: string, replacement: string, languages?: LanguageName[], pattern = LINE_END): Repair => ({
  cause: `"${token}" is missing`,
  pattern,
  replacement,
  languages,
});
const foreign = (pattern: RegExp, replacement: string, languages: LanguageName[]): Repair => ({
  cause: 'this is the syntax of another language',
  pattern,
  replacement,
  languages,
});
const STATEMENT_END = /(?<=\S)(?=\s*$)/g;

const REPAIRS: Repair[] = [
  {
    cause: 'this is prose, not code',
    pattern:
      /^\s*(?:[-*] |\d+\. |\*\*)?(?:\p{Lu}[\p{Ll}0']*[,:!]?(?: [^\s{};=&]+){2,}|\p{Ll}+(?: \p{Ll}+){3,}[.:]?|\p{Lu}[\p{L} ]+[.:!]\**|[^\0-\x7f]{4}[^{};=&]*)\s*$/gu,
    replacement: '',
  },
  {
    cause: 'an ellipsis stands for code',
    pattern: /^\s*[[(<]?(?:\.{3}|…)(?:\s[^{};=]*)?[\])>]?\s*$/g,
    replacement: '',
  },
  { cause: 'a line has the prefix of a diff', pattern: /^[-+](?![-+])/g, replacement: '' },
  {
    cause: 'an operand is missing',
    pattern: /(?<=[^-+*/<>=!&|.[](?:[-+/%=.]|[=!<>]=|&&|\|\||[-+*/]=)|\s[*<>])(?=\s*(?:[;,)\]}]|:?\s*$))/g,
    replacement: ' x',
    languages: [...WITH_BRACES, 'python', 'ruby', 'lua'],
  },
  { cause: 'an operand is missing', pattern: /(?<=\s[-+/=]) +[=*/](?=\s)/g, replacement: '' },
  { cause: 'a comma stands alone', pattern: /(?<=[,({]\s*|^\s*),/g, replacement: '' },
  { cause: 'this belongs to no block', pattern: /^\s*(?:end|fi|done|esac)\b/g, replacement: '' },
  {
    cause: 'this belongs to no block',
    pattern: /\b(?:else|finally|catch\s*\(.*\))(?=\s*\{)/g,
    replacement: ';if (x)',
    languages: WITH_BRACES,
  },
  {
    cause: 'a clause lacks its counterpart',
    pattern: /(?<=^\s*)(?:try|else|finally|(?:elif|except)\b.*):/g,
    replacement: 'if x:',
    languages: ['python'],
  },
  missing(
    ':',
    ':',
    ['python'],
    /(?<=^\s*(?:(?:async )?def|class|if|elif|else|for|while|with|try|except|finally|\))(?:.*[^\s:])?)(?=\s*$)/g,
  ),
  missing('then', ' then', ['lua'], /(?<=^\s*(?:else)?if\b.*\S)(?=\s*$)/g),
  missing('then', '; then', ['shell'], /(?<=^\s*(?:el)?if\b.*[^\s;])(?=\s*$)/g),
  missing('do', '; do', ['shell', 'lua'], /(?<=^\s*(?:for|while)\b.*[^\s;])(?=\s*$)/g),
  foreign(/&&|\|\|/g, ' and ', ['python', 'lua']),
  foreign(/!(?!=)/g, ' not ', ['python', 'lua']),
  foreign(/[=!]==|!=|(?<=^\s*(?:if|elif|elseif|while) [^=(]*[^=!<>:~])=(?!=)/g, '==', ['python', 'lua']),
  foreign(/\belse if\b/g, 'elif', ['python', 'shell']),
  foreign(/\belif\b/g, 'elseif', ['lua']),
  foreign(/\bel(?:s|se)?if\b/g, 'else if', WITH_BRACES),
  foreign(/\+\+(?=\s*$)|[-+*]=(?= )/g, '=1+', ['lua']),
  foreign(/\+\+(?=\s*$)/g, '+=1', ['python']),
  foreign(/(?<=^\s*)(?:const|let|var) |\bnew |\bthrow /g, '', ['python']),
  foreign(/(?<=^|\s)\/\/ .*/g, '', ['python', 'lua', 'ruby']),
  foreign(/(?<=^|\s)# .*/g, '', ['javascript', 'typescript', 'java', 'go', 'rust', 'kotlin', 'lua']),
  // A literal next to another operand.
  missing(',', ',', undefined, /(?<=\b\d+)(?= +\w)|(?<=[(,] ?[a-z]\w*)(?= +\d)/g),
  missing(';', ';', ['java', 'csharp', 'php', 'rust', ...C_FAMILY]),
  missing(',', ','),
  missing('end', '; end', ['ruby', 'lua'], STATEMENT_END),
  ...['fi', 'done', 'esac', ';;'].map((word) =>
    missing(word, word === ';;' ? ' ;;' : `; ${word}`, ['shell'], STATEMENT_END),
  ),
];

/** A macro may expand to anything, so no punctuation can be said to be missing beside one. */
const mayBeMacro = (line: string, next: string): boolean =>
  /^\s*(?:#|_|[A-Z][A-Z\d_]+\b)|\\$/.test(line) ||
  /^\s*[{#]/.test(next) ||
  !/[=()\d]|\b(?:return|break|continue)\b/.test(line) ||
  next.search(/\S/) > line.search(/\S/);

const BLOCK_START = /^\s*(?:if|unless|def|class|module|for|while|case|begin)\b|\b(?:function|do)\b/;
const BLOCK_PART = /^\s*(?:end|fi|done|esac|el[is]\w+|when|in|rescue|ensure|then|do|[)}{])(?!\w)/;

/** An `end` mends the parse wherever it is put, so only the indentation shows which block lacks one. From 1. */
function findUnclosedBlocks(masked: readonly string[]): number[] {
  const open: { line: number; indent: number }[] = [];
  const unclosed: number[] = [];
  masked.forEach((code, index) => {
    const indent = code.search(/\S/);
    if (indent < 0 || /^\s*0+$/.test(code)) return;
    for (let top = open.at(-1); top && top.indent >= indent; top = open.at(-1)) {
      if (top.indent > indent || !BLOCK_PART.test(code)) unclosed.push(top.line);
      open.pop();
    }
    if (BLOCK_START.test(code) && !/\b(?:end|fi|done|esac)\b/.test(code)) open.push({ line: index + 1, indent });
  });
  return [...unclosed, ...open.map(({ line }) => line)];
}

export interface TrialRepair extends LineFault {
  text: string;
}

/** How many changed lines around an error are tried. */
const NEAREST_LINES = 40;

/** The text with one kind of slip repaired near `error`: on one line, or on all that have it. No line moves. */
export function* proposeRepairs(change: TextChange, language: LanguageName, error: LineRange): Generator<TrialRepair> {
  const { lines, hunks } = change;
  const masked = chooseMasker(change)(change.after).split('\n');
  const distance = (line: number): number => Math.min(Math.abs(line - error[0]), Math.abs(line - error[1]));
  const nearby = hunks
    .map(rangeAroundHunk)
    .flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, index) => first + index));
  const nearest = [...new Set(nearby)]
    .filter((line) => masked[line - 1]?.trim() && (masked[line - 1] ?? '').length < 500)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, NEAREST_LINES);

  const changed = new Set(nearby);
  const unclosed = findUnclosedBlocks(masked).find((line) => changed.has(line));
  const trials: { rank: number; cause: string; at?: number; edits: [line: number, text: string][] }[] = [];
  for (const { cause, pattern, replacement, languages } of REPAIRS) {
    if (languages && !languages.includes(language)) continue;
    const edits = nearest.flatMap((line): [number, string][] => {
      const code = masked[line - 1] ?? '';
      if (pattern === LINE_END && C_FAMILY.includes(language) && mayBeMacro(code, masked[line] ?? '')) return [];
      // TypeScript needs no separator before a generic signature, though its grammar does.
      if (pattern === LINE_END && /^\s*</.test(masked[line] ?? '')) return [];
      const text = [...code.matchAll(pattern)].reduceRight(
        (edited, { index, 0: { length } }) => edited.slice(0, index) + replacement + edited.slice(index + length),
        lines[line - 1] ?? '',
      );
      return text === lines[line - 1] ? [] : [[line, text]];
    });
    const at = pattern === STATEMENT_END ? unclosed : undefined;
    if (edits.length > 1 && pattern !== STATEMENT_END) trials.push({ rank: 1, cause, edits });
    edits.forEach((edit, rank) => trials.push({ rank, cause, at, edits: [edit] }));
  }
  for (const { cause, at, edits } of trials.sort((a, b) => a.rank - b.rank)) {
    const edited = new Map(edits);
    yield {
      cause,
      line: at ?? edits[0]?.[0] ?? error[0],
      text: lines.map((text, index) => `${edited.get(index + 1) ?? text}\n`).join(''),
    };
  }
}

/**
 * A hunk's new lines as files of their own: at the top level, and inside a class. If the grammar reads one of them, it
 * knows their syntax, and they are in the wrong place. Empty unless the lines end as a whole statement does.
 */
export function isolateLines(lines: readonly string[], language: LanguageName): string[] {
  const text = lines.join('\n').trim();
  if (text === '') return [''];
  if (!WITH_BRACES.includes(language) || !/[;}]$/.test(text)) return [];
  return [text, `class A {\n${text}\n}`].map((source) => (language === 'php' ? `<?php\n${source}` : source));
}
