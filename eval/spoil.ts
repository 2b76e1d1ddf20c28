// Spoils real commits in two ways that a review should notice. It goes by text, so that it shares nothing with the gate.
import type { FileDiff } from '../src/core/evaluate/gate';
import { languageOf } from '../src/core/syntax/languages';
import { differences } from '../src/core/text/differences';

export interface Spoilt {
  diffs: FileDiff[];
  what: string;
}

const CALL = /(?<![\w$@#\\])[A-Za-z_]\w{3,}(?=\()/g;
const KEYWORD =
  /^(while|switch|catch|return|function|func|async|await|super|this|typeof|sizeof|import|elif|elseif|foreach|with|assert|using|lock|yield|array|list|defined|constructor)$/;
/** What comes before a name that is being defined, or that is in a comment or a string. */
const NO_CALL =
  /^\s*(\*|#|--)|\/[/*]|# |\b(?!(return|await|new|yield|throw|else|in|of|if|not|and|or|go|defer|assert|raise|with|match|range)\b)[\w>\]]+[ *]+$|^func \(.*\) $|^[^"]*("[^"]*"[^"]*)*"[^"]*$|^[^']*'[^']*$|`/;

const SLIPS: ((name: string, at: number) => string)[] = [
  (name, at) => `${name.slice(0, at)}${name[at + 1]}${name[at]}${name.slice(at + 2)}`,
  (name, at) => name.slice(0, at) + name.slice(at + 1),
  (name, at) => name.slice(0, at + 1) + name.slice(at),
  (name) => `${name}x`,
];

const linesOf = (text = ''): string[] => text.split('\n');

/** Misspells one call on an added line. `seed` picks the call and the slip. */
export function misspellCall(diffs: readonly FileDiff[], seed: number): Spoilt | undefined {
  const calls = diffs
    .filter(({ path }) => languageOf(path))
    .flatMap((diff) => {
      const lines = linesOf(diff.after);
      const added = differences(linesOf(diff.before), lines).flatMap(({ fresh }) =>
        lines.slice(fresh.start, fresh.end).map((line, at) => ({ line, row: fresh.start + at })),
      );
      return added.flatMap(({ line, row }) =>
        Array.from(line.matchAll(CALL), ({ 0: name, index }) => ({ diff, lines, line, row, name, index })).filter(
          ({ name, index }) =>
            !KEYWORD.test(name) && !NO_CALL.test(line.slice(0, index)) && !/^\s*\w+\(.*\)(: .*)? \{$/.test(line),
        ),
      );
    });
  const call = calls[seed % calls.length];
  if (!call) return undefined;
  const { diff, lines, line, row, name, index } = call;
  const wrong = SLIPS[(seed >> 8) % SLIPS.length]?.(name, 1 + ((seed >> 12) % (name.length - 2))) ?? name;
  const after = lines.with(row, line.slice(0, index) + wrong + line.slice(index + name.length)).join('\n');
  if (wrong === name) return undefined;
  return {
    diffs: diffs.map((one) => (one === diff ? { ...diff, after } : one)),
    what: `${diff.path}:${row + 1} ${wrong}: ${line.trim()}`,
  };
}

/** The words that a file's changed lines replace, as `old new`, where a line changes in nothing else. */
function replacementsIn({ before, after }: FileDiff): Set<string> {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const found = new Set<string>();
  for (const difference of differences(old, fresh)) {
    for (let at = 0; at < difference.old.end - difference.old.start; at++) {
      const [from = [], to = []] = [old[difference.old.start + at], fresh[difference.fresh.start + at]].map(
        (line = '') => line.split(/\b/),
      );
      const pairs = from.flatMap((word, n) =>
        word === to[n] ||
        NO_CALL.test(
          from
            .slice(0, n)
            .join('')
            .replace(/\w+[ *]+$|^func \(.*\) $/, ''),
        )
          ? []
          : `${word} ${to[n]}`,
      );
      if (
        from.length === to.length &&
        new Set(pairs).size === 1 &&
        /^[A-Za-z_]\w{3,} [A-Za-z_]\w+$/.test(pairs[0] ?? '')
      )
        found.add(pairs[0] ?? '');
    }
  }
  return found;
}

/** Leaves out one file of a rename: a defined name that several files replace alike, and that no code has afterwards. */
export async function leaveOutOfRename(
  diffs: readonly FileDiff[],
  seed: number,
  isGone: (word: string) => Promise<boolean>,
): Promise<Spoilt | undefined> {
  const code = diffs
    .filter(({ path, before, after }) => languageOf(path) && before && after)
    .map((diff) => ({ diff, pairs: replacementsIn(diff) }));
  for (const pair of new Set(code.flatMap(({ pairs }) => [...pairs]))) {
    const [old = ''] = pair.split(' ');
    const files = code.filter(({ pairs }) => pairs.has(pair)).map(({ diff }) => diff);
    const definition = new RegExp(
      `^(export )?(const|var|static|type|#define) ${old}\\b|\\b(def|class|fn|func|fun|function|struct|enum|interface)( \\(.*\\))? ${old}\\b|^\\s*(public|private|protected|static|internal) [^=(]* ${old}\\(`,
      'm',
    );
    const left = files[seed % files.length];
    if (files.length > 1 && files.some(({ before = '' }) => definition.test(before)) && (await isGone(old)))
      return {
        diffs: diffs.filter((diff) => diff !== left),
        what: `${pair.replace(' ', ' -> ')} without ${left?.path}`,
      };
  }
  return undefined;
}
