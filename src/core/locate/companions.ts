// The files that go with a change to code: its test, its docs and the changelog.
import { isCodeFile } from '../syntax/file-types';
import { baseName, folderOf } from '../text/paths';
import { placesInLog } from './log-places';
import { hasGeneratedName, isTestFile, roleOf, subjectOfFile } from './roles';

export type Companion = 'test' | 'changelog' | 'readme' | 'docs';

const CHANGELOG = /^(?:change(?:log|s)|history|news|release[-_]?notes)(?:\.(?:md|rst|txt|adoc|markdown))?$/i;

const isChangelog = (path: string): boolean => CHANGELOG.test(baseName(path)) && !isTestFile(path);

const IS_COMPANION: Record<Companion, (path: string) => boolean> = {
  test: (path) => isTestFile(path) && isCodeFile(path),
  changelog: isChangelog,
  readme: (path) => /^readme(?:\.\w+)?$/i.test(baseName(path)) && !isTestFile(path),
  docs: (path) => roleOf(path) === 'prose' && !isChangelog(path) && /(?:^|\/)(?:docs?\/|man\/|readme)/i.test(path),
};

/** Whether a test is named after this file, as `test_parse.py` is after `parse.py`. */
export const isTestOf = (test: string, path: string): boolean =>
  test !== path && subjectOfFile(test) === subjectOfFile(path);

/** The listed files of one kind, those that belong most closely to `path` first. */
export function companionsOf(kind: Companion, path: string, listed: readonly string[]): string[] {
  const folders = new Set(folderOf(path).split('/'));
  const closeness = (other: string): number =>
    other
      .split('/')
      .slice(0, -1)
      .reduce((sum, name) => sum + (folders.has(name) ? 2 : -1), isTestOf(other, path) ? 100 : 0);
  return listed
    .filter((other) => IS_COMPANION[kind](other) && !hasGeneratedName(other))
    .map((other) => ({ other, value: closeness(other) }))
    .sort((a, b) => b.value - a.value)
    .map(({ other }) => other);
}

/** Rust keeps a module's tests in the module. */
export const holdsOwnTests = (text: string): boolean => /^\s*#\[(?:cfg\(test\)|test)\]/m.test(text);

const NOUNS: Record<Companion, RegExp> = {
  test: /\btests?\b/i,
  changelog: /\b(?:changelog|release notes)\b/i,
  readme: /\breadme\b/i,
  // "Docs for parse" may well be a doc comment.
  docs: /\b(?:docs|documentation)\b(?! (?:to|for|of|on|in)\b)/i,
};
const FILLER = '(?:an?|the|its|some|more|new|unit|regression|integration|missing|matching) ';
const ITEM = String.raw`(?:${FILLER}){0,3}(?:tests?(?: cases?)?|changelog(?: entry)?|release notes|readme|docs|documentation)\b`;
const LIST = `${ITEM}(?:(?:,|,? and) ${ITEM})*`;
const END = String.raw`\s*$|[,;:]|\.(?!\w)| (?:for|that|which|and|too|covering)\b`;
const NOT_NEGATED = String.raw`(?<!\b(?:not|never|no need to) |n['’]t )`;
const ASKING = new RegExp(
  String.raw`${NOT_NEGATED}\b(?:(?:add|write|create|extend|update) ${LIST}(?=${END}| (?:to|of|in|with|where)\b)|(?:with|plus) (?!the )${LIST}(?=${END}))`,
  'gim',
);
const WRITING_TO = new RegExp(
  String.raw`${NOT_NEGATED}\b(?:update|edit|extend|create|rewrite|add\b[^\n.;]{1,80}? to) \x60?(\S+)`,
  'gi',
);
const LONGEST_INSTRUCTION = 4000;

const withoutQuotes = (instruction: string): string =>
  instruction.slice(0, LONGEST_INSTRUCTION).replace(/"[^"\n]*"|“[^”\n]*”|(?<!\w)'[^'\n]*'/g, '…');

/**
 * The companions that an English instruction asks for in so many words. It is a reason to stop early or to send more,
 * and never to allow anything: what it misses is still refused when the reply writes there.
 */
export function companionsAskedFor(instruction: string): Companion[] {
  const asked = withoutQuotes(instruction);
  const phrases = Array.from(asked.matchAll(ASKING), ({ 0: phrase, index }) =>
    asked.slice(index, index + phrase.length + ' for '.length),
  );
  return (Object.keys(NOUNS) as Companion[]).filter((kind) => phrases.some((phrase) => NOUNS[kind].test(phrase)));
}

/** The paths that an instruction gives as the object of a change, as in "add a case to tests/a.py". */
export const pathsAskedFor = (instruction: string): string[] =>
  [...withoutQuotes(instruction).matchAll(WRITING_TO)].flatMap(([, word = '']) =>
    Array.from(placesInLog(word), ({ path }) => path.replace(/^\.\//, '')),
  );
