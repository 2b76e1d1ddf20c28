// One pattern serves git's PCRE and JavaScript, so it spells out both cases and uses no flags.

const eitherCase = (text: string): string =>
  Array.from(text, (char) => {
    const upper = char.toUpperCase();
    // Git matches bytes here, so a letter of several bytes cannot stand in a class.
    return upper === char ? char : char <= 'z' ? `[${char}${upper}]` : `(?:${char}|${upper})`;
  }).join('');

/** A key up to this length must match a whole word, since it is a prefix of too many others. */
const SHORT = 3;

const restOf = (key: string): string =>
  key
    .split(' ')
    .map(eitherCase)
    .join('[-_ .]?')
    .slice(eitherCase(key.charAt(0)).length) + (key.length <= SHORT && /^\w+$/.test(key) ? '(?=s?(?![a-z]))' : '');

/** Matches each key where a word, or a part of a camelCase word, begins. A key of several words matches in any style. */
export function patternFor(keys: readonly string[]): string {
  const byInitial = new Map<string, string[]>();
  for (const key of keys.toSorted((a, b) => b.length - a.length))
    byInitial.set(key.charAt(0), [...(byInitial.get(key.charAt(0)) ?? []), restOf(key)]);
  // The initial comes before the look-behind, so that the engine can skip to the letters that may start a match.
  return Array.from(byInitial, ([initial, rests]) => {
    const start = /[a-z]/.test(initial)
      ? `[${initial}${initial.toUpperCase()}](?:(?<![A-Za-z].)|(?<=[a-z][A-Z])|(?<=[A-Z])(?=[a-z]))`
      : eitherCase(initial) + (/\d/.test(initial) ? String.raw`(?<!\d.)` : '');
    return `${start}(?:${rests.join('|')})`;
  }).join('|');
}

/** The key that a match stands for, without its spaces. */
export const normalizeKey = (text: string): string => text.toLowerCase().replace(/[-_ .]/g, '');
