// Adds and removes imports in the order and the style of their file.
import { NODE_MODULES } from '../names/builtins/javascript';
import { PYTHON_MODULES } from '../names/builtins/python';
import { PYTHON_WIDTH, readStyle, writeImport, writeItem, type Style } from './import-style';
import {
  isPython,
  isWholeModule,
  isWildcard,
  type Import,
  type ImportItem,
  type ImportStatement,
  type LaidOut,
  type Statement,
} from './layout';
import { findSortedIndex, insertInList, removeFromList, wholeLines } from './lists';
import { covers, insertAt, replaceExtent, type TextEdit } from './source';

const isListed = (module: LaidOut, item: Import): boolean =>
  item.name !== '*' && (isPython(module) || item.name !== 'default' || item.isExport === true);

export function removeImports(module: LaidOut, statement: ImportStatement, gone: readonly ImportItem[]): TextEdit[] {
  const { source } = module;
  const kept = statement.items.filter((item) => !gone.includes(item));
  if (gone.length === 0) return [];
  if (kept.length === 0) {
    const isAlone =
      source.before(statement.start).trim() === '' && /^\s*((#|\/\/).*)?$/.test(source.after(statement.end));
    if (statement.siblings === 1 || !isAlone) return [replaceExtent(statement, isPython(module) ? 'pass' : '')];
    return [replaceExtent(wholeLines(source, statement))];
  }
  const listed = statement.items.filter((item) => isPython(module) || isListed(module, item));
  if (gone.every((item) => listed.includes(item)) && kept.some((item) => listed.includes(item)))
    return removeFromList(source, listed, gone);
  return [replaceExtent(statement, writeImport(kept, readStyle(module)))];
}

/** The imports that a file opens with. Their order is one of style, while a later one may depend on what runs before it. */
export function listLeadingImports({ layout }: LaidOut): ImportStatement[] {
  const end = layout.statements.find(({ kind }) => kind === 'other')?.start ?? Infinity;
  return layout.imports.filter(({ isTop, start }) => isTop && start < end);
}

function mergeImport(
  module: LaidOut,
  peers: readonly ImportStatement[],
  wanted: Import,
  style: Style,
): TextEdit[] | undefined {
  const { source } = module;
  const fits = (statement: ImportStatement): boolean =>
    statement.specifier === wanted.specifier &&
    statement.items.some((item) => isListed(module, item) && (style.isPython || !item.isExport === !wanted.isExport)) &&
    (style.isPython || statement.isType === !!wanted.isType);
  const statement = peers.find(fits);
  if (
    !statement ||
    !isListed(module, wanted) ||
    hasOneNamePerLine([...new Set([...listLeadingImports(module), ...peers])])
  )
    return undefined;
  const items = statement.items.filter((item) => isListed(module, item));
  const index = findSortedIndex(
    items.map(({ name }) => name),
    wanted.name,
  );
  const [text, line] = [writeItem(wanted, style), source.slice(statement)];
  const indent = source.indentAt(statement.start);
  if (!style.isPython || line.includes('\n') || indent.length + line.length + text.length + 2 <= PYTHON_WIDTH)
    return insertInList(source, items, text, index);
  return [
    replaceExtent(statement, writeImport([...items.slice(0, index), wanted, ...items.slice(index)], style, indent)),
  ];
}

const hasOneNamePerLine = (peers: readonly ImportStatement[]): boolean =>
  peers.every(({ items }) => items.length === 1) &&
  peers.some(
    (one, index) =>
      one.specifier === peers[index + 1]?.specifier &&
      one.isType === peers[index + 1]?.isType &&
      one.items[0]?.name !== '*',
  );

/** The usual groups, in their order: the future, the standard library, other packages, this one, and relative paths. */
function rankSpecifier(specifier: string, { isPython }: Style, isOwn: (specifier: string) => boolean): number {
  if (specifier === '__future__') return 0;
  if (specifier.startsWith('.')) return 4;
  const isStandard = isPython
    ? PYTHON_MODULES.has(specifier.replace(/\..*/, ''))
    : specifier.startsWith('node:') || NODE_MODULES.has(specifier);
  return isStandard ? 1 : isOwn(specifier) ? 3 : 2;
}

/** Further up comes first, and Python has `import a` before `from a`. */
function sortKeyOf(item: Import, { isPython }: Style): string {
  const dots = /^[./]*/.exec(item.specifier)?.[0] ?? '';
  return `${Number(!!item.isExport && !isPython)}${Number(!isPython || !isWholeModule(item))}${99 - dots.length}${item.specifier.slice(dots.length).toLowerCase()} ${item.name.toLowerCase()}`;
}

function insertFirstImport({ source, layout }: LaidOut, line: string, style: Style): TextEdit {
  const isFuture = line.startsWith('from __future__');
  const isAbove = ({ kind, code }: Statement): boolean =>
    kind === 'preamble' && !source.slice(code).startsWith('__metaclass__');
  const next = layout.statements.find((statement) => !isAbove(statement));
  if (!next)
    return insertAt(
      source.text.length,
      `${source.text === '' ? '' : source.text.endsWith('\n') ? '\n' : '\n\n'}${line}\n`,
    );
  const isDefinition = style.isPython && !isFuture && /^(@|class |(async )?def )/.test(source.slice(next.code));
  const gap = /\n*$/.exec(source.text.slice(0, next.start))?.[0].length ?? 0;
  const start = next.start - (style.isPython ? Math.max(0, gap - 2) : 0);
  return { start, end: next.start, text: `${line}\n${isDefinition ? '\n\n' : '\n'}` };
}

function insertAmong(
  module: LaidOut,
  peers: readonly ImportStatement[],
  wanted: Import,
  style: Style,
  isOwn: (specifier: string) => boolean,
): TextEdit | undefined {
  const { source, layout } = module;
  const rank = rankSpecifier(wanted.specifier, style, isOwn);
  const rankOf = ({ specifier }: ImportStatement): number => rankSpecifier(specifier, style, isOwn);
  const group = peers.filter((one) => rankOf(one) === rank);
  const isLater = ({ items: [first] }: ImportStatement): boolean =>
    !!first && sortKeyOf(first, style) > sortKeyOf(wanted, style);
  const previous =
    group.length > 0 ? group.findLast((one) => !isLater(one)) : peers.findLast((one) => rankOf(one) < rank);
  const anchor = previous ?? group[0] ?? peers[0];
  if (!anchor) return undefined;
  const indent = source.indentAt(anchor.start);
  const line = `${indent}${writeImport([wanted], style, indent)}\n`;
  const isSpaced =
    style.isPython || peers.some((one) => one !== peers[0] && source.text.slice(0, one.start).endsWith('\n\n'));
  const gap = group.length === 0 && isSpaced ? '\n' : '';
  if (previous) {
    const end = source.nextLine(previous.end);
    return insertAt(end, (source.text.charAt(end - 1) === '\n' ? '' : '\n') + gap + line);
  }
  // A comment that opens the file stays on top.
  const statement = anchor.isTop ? layout.statements.find((one) => covers(one, anchor.start)) : undefined;
  return insertAt(
    statement && statement !== layout.statements[0] ? statement.start : source.lineStart(anchor.start),
    line + gap,
  );
}

export const hasImport = ({ layout }: Pick<LaidOut, 'layout'>, wanted: Import): boolean =>
  layout.imports.some(
    ({ isTop, isType, items, start }) =>
      (isTop || (isType && wanted.isType && !layout.bodies.some((body) => covers(body, start)))) &&
      items.some(
        (item) =>
          item.local === wanted.local &&
          item.name === wanted.name &&
          item.specifier === wanted.specifier &&
          (!item.isType || wanted.isType) &&
          (isWildcard(item) || !item.isExport === !wanted.isExport),
      ),
  );

export const listTypeImports = ({ layout }: LaidOut): ImportStatement[] =>
  layout.imports.filter(({ isType, start }) => isType && !layout.bodies.some((body) => covers(body, start)));

/** A Python type import needs `TYPE_CHECKING` imported first, unless the file has such a block. */
export function addImport(
  module: LaidOut,
  wanted: Import,
  style: Style,
  isOwn: (specifier: string) => boolean,
): TextEdit[] {
  if (hasImport(module, wanted)) return [];
  const isGuarded = style.isPython && wanted.isType;
  const leading = listLeadingImports(module);
  const peers = isGuarded ? listTypeImports(module) : leading;
  const edits = mergeImport(module, peers, wanted, style) ?? insertAmong(module, peers, wanted, style, isOwn);
  if (edits) return [edits].flat();
  if (!isGuarded) return [insertFirstImport(module, writeImport([wanted], style), style)];
  return [
    insertAt(
      module.source.nextLine(leading.at(-1)?.end ?? 0),
      `\nif TYPE_CHECKING:\n    ${writeImport([wanted], style, '    ')}\n`,
    ),
  ];
}
