// Puts a fault into words that tell a model how to mend it, with the nearest real names.
import leven from 'leven';
import type { GateAnnotation } from '../evaluate/gate';
import { baseName } from '../text/paths';
import { showPath } from '../text/quoting';
import type { LexicalScope } from './facts';
import type { NameFault } from './fault';

const MOST_NAMES = 3;
const MOST_MEMBERS = 12;

const partsOf = (name: string): string[] => (name.match(/[A-Z]?[a-z]+/g) ?? []).map((part) => part.toLowerCase());
const sortLetters = (word: string): string => [...word].sort().join('');

/** Two letters that change places count as one slip. */
function countSlips(a: string, b: string): number {
  const distance = Math.abs(a.length - b.length) > 4 ? Infinity : leven(a, b);
  return distance === 2 && sortLetters(a) === sortLetters(b) ? 1 : distance;
}

/** The words that `name` may be a misspelling of, likeliest first. */
function findSlipsOf(name: string, words: Iterable<string>, most = name.length < 7 ? 1 : 2): string[] {
  return Array.from(words, (word) => ({
    word,
    slips:
      word === name || Math.abs(word.length - name.length) > most
        ? Infinity
        : countSlips(name.toLowerCase(), word.toLowerCase()),
  }))
    .filter(({ slips }) => slips <= most)
    .sort((a, b) => a.slips - b.slips)
    .slice(0, MOST_NAMES)
    .map(({ word }) => word);
}

/**
 * True if `name` is one of `words` with a letter dropped, added or moved, or with a short ending. Another letter in a
 * short word, or in the first place, most often makes a real name: `List` and `Last`, `getAll` and `setAll`.
 */
function isSlipAmong(name: string, words: Iterable<string>): boolean {
  const isSlipOf = (word: string): boolean => {
    if (word.length > 5 && name.startsWith(word)) return name.length - word.length <= 2;
    if (word.length !== name.length) return word.length > 3 && name[0] === word[0] && countSlips(name, word) === 1;
    return (
      countSlips(name, word) === 1 &&
      (sortLetters(name) === sortLetters(word) || (name.length > 6 && name[0] === word[0]))
    );
  };
  return [...words].some((word) => word !== name && Math.abs(word.length - name.length) <= 2 && isSlipOf(word));
}

/** Whether `name` is a slip for a known word, or holds an unknown part that is a slip for a part of one. */
export function isMisspelt(name: string, words: ReadonlySet<string>): boolean {
  if (isSlipAmong(name, words)) return true;
  const parts = new Set([...words].flatMap(partsOf));
  const isKnown = (part: string): boolean =>
    parts.has(part) || [/s$/, /e?[dr]$/, /[dr]$/].some((ending) => parts.has(part.replace(ending, '')));
  return partsOf(name).some(
    (part) => part.length > 3 && !isKnown(part) && !parts.has(`${part}s`) && isSlipAmong(part, parts),
  );
}

export interface KnownWords {
  /** Words of files that may be quoted. */
  words: Iterable<string>;
  isSendable(path: string): boolean;
}

function suggestNames(
  name: string,
  searched: readonly LexicalScope[],
  hasOwner: boolean,
  { words, isSendable }: KnownWords,
): string {
  const scopes = searched.filter(({ path }) => isSendable(path));
  const names = [...new Set(scopes.flatMap(({ bindings }) => [...bindings.keys()]))].filter(
    (one) => /^[#$]?[\w?!]+$/.test(one) && !one.startsWith('__'),
  );
  const near = [findSlipsOf(name, names, Math.max(1, name.length / 3)), hasOwner ? [] : findSlipsOf(name, words)].find(
    (list) => list.length > 0,
  );
  if (near) return `; did you mean ${near.join(' or ')}?`;
  const listed = names
    .sort((a, b) => leven(name, a) / a.length - leven(name, b) / b.length)
    .slice(0, hasOwner ? MOST_MEMBERS : MOST_NAMES);
  return listed.length === 0 ? '' : `; ${hasOwner ? 'it has' : 'the nearest names are'} ${listed.join(', ')}`;
}

function describeUndefined(
  { use, missing, level }: Extract<NameFault, { kind: 'undefined' }>,
  vocabulary: KnownWords,
): string {
  const { name, kind } = use;
  const { manifest, owner, searched = [], expected } = missing ?? {};
  if (kind === 'module' && manifest)
    return `${owner ?? name} is not a dependency in ${showPath(manifest)}; use what the project has, or add it there`;
  if (kind === 'module') return `there is no module ${name} in the repository`;
  if (manifest) return `${name} needs #include ${manifest}`;
  const hint = suggestNames(name, searched, owner !== undefined && !expected, vocabulary);
  if (owner && level !== 'slip')
    return `${showPath(owner)} ${owner.includes('.') && kind === 'member' && /[jt]sx?$/.test(owner) ? 'does not export' : 'has no'} ${name}${hint}`;
  return kind === 'name'
    ? `${name} is not defined or imported${hint}`
    : `nothing in the repository defines ${name}${hint}`;
}

function describe(fault: NameFault, vocabulary: KnownWords): string {
  const { use } = fault;
  if (fault.kind === 'undefined') return describeUndefined(fault, vocabulary);
  if (fault.kind === 'misfit') {
    const { callee, detail } = fault.misfit;
    const reason = vocabulary.isSendable(callee.path) && vocabulary.isSendable(use.path) ? `: ${detail}` : '';
    const name = vocabulary.isSendable(use.path) ? use.name : 'the function';
    return `this call does not fit ${name}, as defined at ${showPath(callee.path)}:${callee.line}${reason}`;
  }
  if (!fault.binding) return `this still imports ${showPath(fault.from)}, which the change deletes or moves`;
  const [name, from] = [fault.binding.name, showPath(fault.from)];
  const loss = !fault.binding.target
    ? 'removes or renames it'
    : fault.from === use.path
      ? 'drops its import'
      : 'no longer exports it';
  return `${vocabulary.isSendable(use.path) || vocabulary.isSendable(fault.from) ? name : 'a name'} is still used here, but the change ${loss} in ${from}; keep it, or update its uses`;
}

export function annotateFault(fault: NameFault, vocabulary: KnownWords): GateAnnotation {
  const { path, line } = fault.use;
  const missing = fault.kind === 'undefined' ? fault.missing : undefined;
  const others = [
    ...(fault.kind === 'removed' ? [fault.from] : fault.kind === 'misfit' ? [fault.misfit.callee.path] : []),
    ...(missing?.searched.map((scope) => scope.path) ?? []),
    ...(missing?.expected ?? []),
    ...(missing?.manifest && !baseName(missing.manifest).startsWith('<') ? [missing.manifest] : []),
  ];
  const related = [...new Set(others)].filter((other) => other !== path);
  return { path, line, message: describe(fault, vocabulary), ...(related.length > 0 && { related }) };
}
