// Mends the strings, comments and documents that name a moved file, or a Python name by its dotted path.
import { hasGeneratedName } from '../../core/locate/roles';
import { familyOf } from '../../core/names/dialects';
import { joinPath } from '../../core/names/modules/paths';
import { isWritable } from '../../core/policy/scope';
import { isHistory } from '../../core/refactor/mentions';
import { readToken } from '../../core/refactor/sites';
import type { TextEdit, ParsedSource } from '../../core/refactor/source';
import { relativePath } from '../../core/refactor/specifiers';
import { baseName, folderOf } from '../../core/text/paths';
import { unboundScope, type RefactorDraft } from './draft';

/** An edit where it is sure, and a doubt's words where it is not. */
type Ruling = TextEdit | string | undefined;

async function mendMentions(
  draft: RefactorDraft,
  word: string,
  rule: (source: ParsedSource, offset: number) => Ruling,
): Promise<void> {
  const { now, fx } = draft;
  const [paths, scope] = await Promise.all([now.codebase.filesHolding([word], true), fx.read.scope()]);
  for (const source of await now.sources(paths.filter((path) => !hasGeneratedName(path)))) {
    const rulings = source
      .findWord(word)
      .map((offset) => ({ offset, ruling: rule(source, offset) }))
      .filter(({ ruling }) => ruling);
    if (rulings.length === 0) continue;
    const outsideCode = await fx.syntax.readTree(source.path, source.stored, (root, language) =>
      rulings.filter(({ offset }) => readToken(root, language, source, offset).context !== 'code'),
    );
    const isClosed =
      isHistory(source.path) || (!familyOf(source.path) && !isWritable(unboundScope(scope), source.path, false));
    const edits: TextEdit[] = [];
    for (const { offset, ruling } of outsideCode ?? rulings) {
      if (typeof ruling === 'object' && !isClosed) edits.push(ruling);
      else
        draft.doubt(
          { ...source.placeOf(offset), source },
          typeof ruling === 'string'
            ? ruling
            : `${word} was left here, since this file is ${isHistory(source.path) ? 'a history' : 'protected'}`,
        );
    }
    await draft.edit(source, edits);
  }
}

/** A path from the root, or from the file that holds it, is sure. The bare name of the file is a doubt. */
export async function mendPathMentions(draft: RefactorDraft, from: string, to: string): Promise<void> {
  const name = baseName(from);
  const namesakes = (await draft.now.codebase.paths()).filter((path) => baseName(path) === name);
  const hasNamesake = namesakes.length > 0;
  await mendMentions(draft, name, (source, offset) => {
    const folder = /[\p{L}\p{N}_./@-]*$/u.exec(source.before(offset))?.[0] ?? '';
    const extent = { start: offset - folder.length, end: offset + name.length };
    if (/^(\.\w|[-/])/.test(source.after(extent.end)) || /[^/]$/.test(folder)) return undefined;
    if (namesakes.includes(joinPath(folderOf(source.path), folder, name))) return undefined;
    const base = ['.', folderOf(source.path)].find(
      (one) => !folder.startsWith('/') && joinPath(one, folder, name) === from,
    );
    if (base !== undefined && (folder !== '' || !hasNamesake || name !== baseName(to))) {
      const path = relativePath(base, to);
      return { ...extent, text: folder.startsWith('./') && !path.startsWith('..') ? `./${path}` : path };
    }
    return (hasNamesake && !`/${from}`.endsWith(`/${folder}${name}`)) || (hasNamesake && folder === '')
      ? undefined
      : `${name} was left here, and may mean what is now ${to}`;
  });
}

/** Where a member of the old module is now, for the file that speaks of it. Undefined where it stays. */
export type Fate = (member: string, holder: ParsedSource) => 'moved' | 'both' | undefined;

/** Without `fate`, the whole module has moved. */
export async function mendDottedMentions(draft: RefactorDraft, from: string, to: string, fate?: Fate): Promise<void> {
  if (from === to) return;
  await mendMentions(draft, from, (source, offset) => {
    const [before, after] = [source.before(offset), source.after(offset + from.length)];
    if (/[./-]$/.test(before) || /^(\.(py|rst|md|txt|html)\b|[/-])/.test(after)) return undefined;
    const edit = { start: offset, end: offset + from.length, text: to };
    const imported = /\bfrom $/.test(before)
      ? /^ import \(?([\w, ]+)/
          .exec(after)?.[1]
          ?.split(/\s*,\s*/)
          .map((one) => one.replace(/ .*/, ''))
      : undefined;
    const members = imported ?? /^[.:](\w+)/.exec(after)?.slice(1) ?? [];
    const fates = members.map((member) => (fate ? fate(member, source) : 'moved'));
    if (fate && !fates.some(Boolean)) return undefined;
    if (!fates.every((one) => one === 'moved'))
      return `${from} was left here, but ${members.join(', ')} may now be meant in ${to}`;
    // A module at the top has a plain word for its name, which may be anything.
    const isQuoted = /['"`]$/.test(before);
    if (
      from.includes('.') ||
      imported ||
      /(\bimport|module::|python3? -m) $/.test(before) ||
      (members.length > 0 && (fate || isQuoted))
    )
      return edit;
    return isQuoted && /^['"`]/.test(after) ? `${from} was left here, and may mean what is now ${to}` : undefined;
  });
}
