// Finds the places where a name is written, and the definition that it stands for.
import { AgentError } from '../../core/errors';
import { hasGeneratedName } from '../../core/locate/roles';
import { familyOf } from '../../core/names/dialects';
import {
  isDefinition,
  isLocal,
  listDeclarations,
  listLinked,
  qualifyName,
  type Declaration,
} from '../../core/refactor/definitions';
import type { SymbolName } from '../../core/refactor/refactoring';
import { createSites, readToken, type Site, type Token } from '../../core/refactor/sites';
import type { ParsedSource } from '../../core/refactor/source';
import { shellWord, showPath } from '../../core/text/quoting';
import { rangeNamed } from '../../core/view/spec';
import type { RefactorDraft } from './draft';

const MOST_LISTED = 20;

export type DefinitionSite = [Declaration, ...Declaration[]];

/** C++ and Ruby write `Class::name` and `Class#name`. */
const splitName = (name: string): string[] => name.replace('.prototype.', '.').split(/\.|::|(?<=\w)#/);

export async function readSites(
  { fx, start }: RefactorDraft,
  sources: readonly ParsedSource[],
  word: string,
): Promise<Site[]> {
  const sites: Site[] = [];
  for (const source of sources) {
    const offsets = source.findWord(word);
    if (offsets.length === 0) continue;
    const tokens = await fx.syntax.readTree(source.path, source.stored, (root, language) =>
      offsets.map((offset) => readToken(root, language, source, offset)),
    );
    const fallback: Token = { context: familyOf(source.path) ? 'unread' : 'text' };
    const facts = tokens && (await start.facts(source.path));
    sites.push(
      ...createSites(
        source,
        word,
        new Map(offsets.map((offset, index) => [offset, tokens?.[index] ?? fallback])),
        facts,
      ),
    );
  }
  return sites;
}

/** Every place where the last word of a name stands, outside generated files. */
export async function findSites(draft: RefactorDraft, { path, name }: SymbolName): Promise<Site[]> {
  const word = splitName(name).at(-1) ?? '';
  if (!/^[^\s\0]+$/.test(word))
    throw new AgentError('usage', `'${name}' is not a name`, ['write NAME, Class.NAME or PATH::NAME']);
  const sources = await draft.findHolders(word);
  const isGenerated = (source: ParsedSource): boolean => source.path !== path && hasGeneratedName(source.path);
  for (const source of sources.filter((one) => isGenerated(one) && familyOf(one.path)))
    draft.doubt(source.placeOf(source.text.indexOf(word)), `this generated file holds ${word}, and was left as it is`);
  return readSites(
    draft,
    sources.filter((source) => !isGenerated(source)),
    word,
  );
}

/** What the name may stand for, each with the declarations that belong to it. */
export async function listDefinitions(
  { start }: RefactorDraft,
  sites: readonly Site[],
  { path, name }: SymbolName,
): Promise<DefinitionSite[]> {
  const [all, wanted] = [listDeclarations(sites), splitName(name).join('.')];
  const matches = all.filter(
    (one) =>
      isDefinition(one) &&
      one.site.path === (path ?? one.site.path) &&
      `.${qualifyName(one.binding)}`.endsWith(`.${wanted}`),
  );
  // What is assigned where an import fails stands for that import.
  const isFallback = ({ binding }: Declaration): boolean =>
    binding.scope.bindings.get(binding.name)?.some(({ target }) => target) === true;
  const outer = matches.filter((one) => !isLocal(one) && !isFallback(one));
  const exact =
    path === undefined
      ? []
      : outer.filter(({ binding }) => qualifyName(binding) === wanted && binding.scope.kind !== 'object');
  const definitions: DefinitionSite[] = [];
  const isPrimary = ({ binding }: Declaration): number =>
    Number(!binding.isPrototype) + Number(binding.kind !== 'variable');
  for (const one of ([exact, outer].find(({ length }) => length > 0) ?? matches).toSorted(
    (a, b) => isPrimary(b) - isPrimary(a),
  )) {
    const isKnown = definitions.some((known) => known.includes(one) || known[0].binding.scope === one.binding.scope);
    if (!isKnown) definitions.push((await start.run(() => listLinked(start.resolver, one, all))) as DefinitionSite);
  }
  return definitions;
}

export async function chooseDefinition(
  draft: RefactorDraft,
  sites: readonly Site[],
  symbol: SymbolName,
): Promise<DefinitionSite> {
  const { path, name } = symbol;
  const [first, ...others] = await listDefinitions(draft, sites, symbol);
  if (first && others.length === 0) return first;
  if (first) {
    const labels = [first, ...others].map(([{ binding }]) => shellWord(`${binding.path}::${qualifyName(binding)}`));
    const more = labels.length > MOST_LISTED ? [`and ${labels.length - MOST_LISTED} more`] : [];
    throw new AgentError(
      'usage',
      [`${name} has ${labels.length} definitions:`, ...labels.slice(0, MOST_LISTED), ...more].join('\n'),
      ['name one of them as PATH::NAME'],
    );
  }
  draft.requireReadable(path);
  // Its errors offer the nearest names.
  if (path !== undefined) rangeNamed(path, name, await draft.fx.syntax.outline(path, (await draft.open(path)).stored));
  throw new AgentError('usage', `${path === undefined ? 'no file' : `nothing in ${showPath(path)}`} defines ${name}`, [
    'name a function, class, type, member or top-level variable',
  ]);
}
