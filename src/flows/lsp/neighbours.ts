// Finds by text the files around a change: those that it may break, and those that it relies on.
import type { Codebase, FileDiff, GateInput, SourceFile } from '../../core/evaluate/gate';
import { serverLanguageOf, type ServerLanguage } from '../../core/lsp/servers';
import type { Definition } from '../../core/syntax/outline';
import { differences, type Span } from '../../core/text/differences';
import { splitLines } from '../../core/text/lines';
import { baseName, folderOf } from '../../core/text/paths';
import { codeWordsIn } from '../../core/text/patterns';
import type { Can } from '../../effects';

const MOST_DEPENDENTS = 40;
const MOST_NAMES = 200;
const UNSPELT_MEMBER = /^(__\w+__|constructor|operator\W.*)$/;
// Signs of a class that gets members whose names are in no source file.
const COMPUTED_MEMBERS = ['setattr(', '__dict__', 'Object.assign(this', 'this[', '.prototype[', 'new Proxy('];

/** The word by which other files import this one. */
function moduleWordOf(path: string): string {
  const stem = baseName(path).replace(/\..*/, '');
  const isNamedByFolder = /^(index|__init__|mod)$/.test(stem) || path.endsWith('.go');
  return isNamedByFolder && path.includes('/') ? baseName(folderOf(path)) : stem;
}

/** An insertion touches a definition that it falls within or extends. */
function touchedNames(definitions: readonly Definition[], { start, end }: Span): string[] {
  return definitions
    .filter(({ range: [first, last] }) => first <= Math.max(end, start + 1) && start + (end > start ? 1 : 0) <= last)
    .flatMap(({ name, line, members }) => {
      const inner = touchedNames(members, { start, end });
      // Users of a method spell the method's name. Users of a constructor or an operator spell only the class's.
      const isOnlyMethods = inner.length > 0 && start >= line && !inner.some((member) => UNSPELT_MEMBER.test(member));
      return isOnlyMethods ? inner : [name, ...inner.filter((member) => !UNSPELT_MEMBER.test(member))];
    });
}

/** The names whose meaning the change may have altered for other files. */
async function changedNames({ syntax }: Can<'syntax'>, { path, before, after }: FileDiff): Promise<string[]> {
  if (before === undefined) return [];
  const lines = splitLines(before);
  const definitions = (await syntax.outline(path, before))?.definitions ?? [];
  const names = differences(lines, splitLines(after ?? '')).flatMap(({ old }) => touchedNames(definitions, old));
  // Exports, re-exports and macros are not definitions, so any word that the file has lost counts too.
  const kept = new Set(codeWordsIn(after ?? ''));
  const isDefault = /\bexport default\b|\bmodule\.exports\b|\bexport \*/.test(before);
  return [
    ...(after === undefined || isDefault ? [moduleWordOf(path)] : []),
    ...names,
    ...(after === undefined ? [] : codeWordsIn(before).filter((word) => !kept.has(word))),
  ];
}

/** Unchanged files that use a changed name. Where there are too many, those that also name its module come first. */
export async function findDependents(
  fx: Can<'syntax'>,
  codebase: Codebase,
  language: ServerLanguage,
  diffs: readonly FileDiff[],
): Promise<string[]> {
  const names = new Set((await Promise.all(diffs.map((diff) => changedNames(fx, diff)))).flat().filter(Boolean));
  if (names.size === 0) return [];
  const changed = new Set(diffs.map(({ path }) => path));
  const users = (await codebase.filesHolding([...names].slice(0, MOST_NAMES), true)).filter(
    (path) => !changed.has(path) && serverLanguageOf(path) === language,
  );
  if (users.length <= MOST_DEPENDENTS) return users;
  const importers = new Set(await codebase.filesHolding([...changed].map(moduleWordOf).filter(Boolean), true));
  const folders = new Set([...changed].map(folderOf));
  const closeness = (path: string): number => 2 * Number(importers.has(path)) + Number(folders.has(folderOf(path)));
  return users.toSorted((a, b) => closeness(b) - closeness(a)).slice(0, MOST_DEPENDENTS);
}

/** The files that this one may import. In Go, a file also sees the others of its folder. */
export async function findDependencies(
  codebase: Codebase,
  language: ServerLanguage,
  file: SourceFile,
): Promise<string[]> {
  const words = new Set(codeWordsIn(file.text));
  const isNamed = (path: string): boolean => codeWordsIn(moduleWordOf(path)).every((word) => words.has(word));
  const isSibling = (path: string): boolean => language === 'go' && folderOf(path) === folderOf(file.path);
  return (await codebase.paths()).filter(
    (path) => path !== file.path && serverLanguageOf(path) === language && (isNamed(path) || isSibling(path)),
  );
}

/** True if the class is the repository's own, and no code defines, assigns or quotes the member. */
export async function isInventedMember(
  { codebase, diffs }: GateInput,
  language: ServerLanguage,
  { owner, member }: { owner: string; member: string },
): Promise<boolean> {
  const isCode = (path: string): boolean => serverLanguageOf(path) === language;
  const spellings = [
    ` ${member}(`,
    `\t${member}(`,
    `${member} =`,
    `${member}=`,
    `"${member}"`,
    `'${member}'`,
    ` ${member}:`,
  ];
  const [owners, definers, users] = await Promise.all([
    codebase.filesHolding([`class ${owner}`], true),
    codebase.filesHolding([...spellings, ...COMPUTED_MEMBERS]),
    codebase.filesHolding([member], true),
  ]);
  const isNew = (path: string): boolean =>
    diffs.some((diff) => diff.path === path && !codeWordsIn(diff.before ?? '').includes(member));
  const involved = new Set([...owners, ...users]);
  return owners.some(isCode) && users.filter(isCode).every(isNew) && !definers.some((path) => involved.has(path));
}
