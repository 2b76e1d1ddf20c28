// Adds names to, and removes them from, what a module lists as its exports.
import type { Binding } from '../names/facts';
import type { Style } from './import-style';
import type { ExportItem, Module } from './layout';
import { findSortedIndex, insertInList, removeFromList, wholeLines } from './lists';
import { covers, insertAt, replaceExtent, type TextEdit } from './source';

/** The names under which importers get a top-level name. */
export function listExportedNames({ facts }: Module, local: string): string[] {
  if (facts.language === 'python') return [local];
  const standsFor = ({ name, target }: Binding): boolean =>
    target ? target.kind === 'name' && target.name === local : name === local;
  return facts.exported === facts.top
    ? []
    : [...facts.exported.bindings.values()]
        .flat()
        .filter(standsFor)
        .map(({ name }) => name);
}

export const removeExports = ({ source, layout }: Module, isGone: (item: ExportItem) => boolean): TextEdit[] =>
  layout.exportLists.flatMap((list) => {
    const gone = list.items.filter(isGone);
    if (gone.length === 0) return [];
    if (gone.length === list.items.length && /export|assignment/.test(list.kind))
      return [replaceExtent(wholeLines(source, list))];
    const edits = removeFromList(source, list.items, gone);
    // A tuple of one needs its comma.
    const [only, another] = list.items.filter((item) => !gone.includes(item));
    const lacksComma =
      source.text[list.close] === ')' && only && !another && !/,\s*$/.test(source.text.slice(0, list.close));
    return lacksComma ? [...edits, insertAt(list.close, ',')] : edits;
  });

/** Python lists a name only in a module that has `__all__`. */
export function addExport(module: Module, local: string, name: string, style: Style): TextEdit[] {
  const { source, layout, facts } = module;
  const list = layout.exportLists.find(
    ({ kind, start }) => kind !== 'assignment' && !/^export type/.test(source.after(start)),
  );
  const isExported = style.isPython
    ? !list || list.items.some((item) => item.name === name)
    : listExportedNames(module, local).includes(name);
  if (isExported) return [];
  const declarations = layout.statements.filter((statement) =>
    facts.top.bindings
      .get(local)
      ?.some((binding) => binding.kind !== 'alias' && covers(statement.code, source.offsetOf(binding))),
  );
  const isType = declarations.some(({ code }) => /^(type|interface)\b/.test(source.slice(code)));
  if (!style.isPython && !style.isCommonJs && name === local && declarations.length > 0 && (!list || isType))
    return declarations.map(({ code }) => insertAt(code.start, 'export '));

  const quote = source.text.charAt(list?.items[0]?.start ?? -1) || style.quote;
  const item = style.isPython
    ? quote + name + quote
    : name === local
      ? name
      : style.isCommonJs
        ? `${name}: ${local}`
        : `${local} as ${name}`;
  if (list)
    return insertInList(
      source,
      list.items,
      item,
      findSortedIndex(
        list.items.map((one) => one.name),
        name,
      ),
      list.close,
    );
  const braced = `{${style.padding}${item}${style.padding}}`;
  const prefix =
    /^(module\.)?exports(?=\.)/m.exec(source.text)?.[0] ??
    (/^module\.exports\b/m.test(source.text) ? 'module.exports' : undefined);
  const line = !style.isCommonJs
    ? `export ${braced}`
    : prefix
      ? `${prefix}.${name} = ${local}`
      : `module.exports = ${braced}`;
  const gap = layout.statements.at(-1)?.kind === 'exports' ? '' : '\n';
  return [insertAt(source.text.length, `${source.text.endsWith('\n') ? '' : '\n'}${gap}${line}${style.semicolon}\n`)];
}
