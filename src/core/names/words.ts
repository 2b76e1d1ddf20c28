// Finds a name in text as a whole word, as `git grep -w` does.

export const escapeRegExp = (text: string): string => text.replace(/[^\w]/g, '\\$&');

export const wordPattern = (word: string): RegExp => new RegExp(`(?<!\\w)${escapeRegExp(word)}(?!\\w)`);
