// What moves from one module to another, and how imports and expressions refer to either.
import { rootOf, type Use } from '../names/facts';
import { folderOf } from '../text/paths';
import { isInAny, isPython, isWholeModule, type Import, type Module } from './layout';
import { REFLECTION } from './mentions';
import { UNKNOWN } from '../names/target';
import { fileOfModule, findSubmodule, locateModule, type ThoroughResolver } from './resolver';
import { covers, replaceExtent, type TextEdit, type OffsetRange } from './source';
import { dottedNameOf, rebaseSpecifier, writeSpecifier } from './specifiers';

export interface Relocation {
  /** It sees both files. */
  resolver: ThoroughResolver;
  from: string;
  to: string;
  /** The names that leave, as importers know them. Absent where the whole file goes. */
  names?: ReadonlySet<string>;
  /** Those of them that a wildcard passes on. */
  publicNames?: readonly string[];
  /** The local name in the destination of what is exported under another. */
  locals?: ReadonlyMap<string, string>;
  /** Those that are only types. */
  typeNames?: ReadonlySet<string>;
  /** Each import stays on its line, so that modules load in the same order. */
  keepsOrder?: boolean;
}

const joinSpecifier = (specifier: string, name: string): string =>
  specifier.endsWith('.') ? specifier + name : `${specifier}.${name}`;

/** The file that an import reads from, and the file that it binds as a whole, if it does. */
export function locateImport(
  { project }: ThoroughResolver,
  path: string,
  item: Import,
): { file?: string; module?: string } {
  const target = locateModule(project, path, item.specifier);
  const file = fileOfModule(target);
  if (item.name === '*') return { file, module: isWholeModule(item) ? file : undefined };
  return { file, module: fileOfModule(findSubmodule(project, target, item.name) ?? UNKNOWN) };
}

/** The import of the module at `to` as a whole, written as `item` imports the one at `from`. */
export function importModuleLike(
  { resolver, from, to }: Relocation,
  importer: string,
  item: Import,
  local: string,
): Import {
  const written = item.name === '*' ? item.specifier : joinSpecifier(item.specifier, item.name);
  const specifier = writeSpecifier(resolver.project, importer, to, { specifier: written, target: from });
  if (item.name === '*')
    return { ...item, specifier, local: item.local === item.specifier && item.local.includes('.') ? specifier : local };
  const [, parent = '', name = ''] = /^(.*?)(\w+)$/.exec(specifier) ?? [];
  if (!parent || !name) return { ...item, specifier: dottedNameOf(resolver.project, to), name: '*', local };
  return { ...item, specifier: /^\.+$/.test(parent) ? parent : parent.slice(0, -1), name, local };
}

export interface ModuleUse extends OffsetRange {
  use: Use;
  /** The member that is taken from it. */
  member?: string;
}

/** The expressions that stand for the module at `path`, such as `mod` or `pkg.mod`. */
export function listModuleUses(
  resolver: ThoroughResolver,
  { source, facts, layout }: Module,
  path: string,
  isWanted: (member: string | undefined, use: Use) => boolean,
): ModuleUse[] {
  return facts.uses.flatMap((use) => {
    const offset = source.offsetOf(use);
    if (use.kind === 'module' || rootOf(use).kind !== 'name' || use.call) return [];
    const [start, end] = [source.offsetOf(rootOf(use)), offset + use.name.length];
    const [taken = '', member] =
      /^(?:\??\.|\[['"]|\s*,\s*['"])([\p{L}\p{N}_$]+)/u.exec(source.text.slice(end, end + 200)) ?? [];
    const isMember =
      /^[?.[]/.test(taken) ||
      REFLECTION.test(source.text.slice(Math.max(0, start - 40), end + taken.length - (member?.length ?? 0)));
    const found = { start, end, use, member: isMember ? member : undefined };
    return isWanted(found.member, use) &&
      !isInAny(layout.imports, offset) &&
      fileOfModule(resolver.containerOf(use)) === path
      ? found
      : [];
  });
}

/** Respells the relative imports inside `extents` for the file at `to`. */
export function rebaseSpecifiers(
  { resolver, from, to }: Relocation,
  module: Module,
  extents: readonly OffsetRange[],
): TextEdit[] {
  const { source, layout } = module;
  const specifiers = isPython(module) ? layout.imports.map(({ specifierAt }) => specifierAt) : layout.paths;
  if (folderOf(from) === folderOf(to)) return [];
  return specifiers
    .filter((at) => source.text[at.start] === '.' && extents.some((extent) => covers(extent, at.start)))
    .map((at) => replaceExtent(at, rebaseSpecifier(resolver.project, source.slice(at), from, to)));
}
