// Finds the definition that a name stands for, and judges every place where that name is written.
import { AgentError, messageOf } from '../../core/errors';
import { hasGeneratedName } from '../../core/locate/roles';
import { SERVERS, serverLanguageOf } from '../../core/lsp/servers';
import type { TextSpan } from '../../core/lsp/positions';
import { familyOf } from '../../core/names/dialects';
import {
  isDefinition,
  isLocal,
  listDeclarations,
  listLinked,
  qualifyName,
  type Declaration,
} from '../../core/refactor/definitions';
import { judgeMention } from '../../core/refactor/mentions';
import type { SymbolName } from '../../core/refactor/refactoring';
import { References, type Verdict } from '../../core/refactor/references';
import { createSites, readToken, type Site, type Token } from '../../core/refactor/sites';
import type { Source } from '../../core/refactor/source';
import { shellWord, showPath } from '../../core/text/quoting';
import { shorten } from '../../core/text/wording';
import { rangeNamed } from '../../core/view/spec';
import type { LanguageServer } from '../../effects/languages';
import type { Draft } from './draft';

const MOST_PLACES = 20;

export type Definition = [Declaration, ...Declaration[]];

export const isCode = ({ context }: Site): boolean => context === 'code' || context === 'unread';

/** C++ and Ruby write `Class::name` and `Class#name`. */
const splitName = (name: string): string[] => name.replace('.prototype.', '.').split(/\.|::|(?<=\w)#/);

export async function readSites({ fx, start }: Draft, sources: readonly Source[], word: string): Promise<Site[]> {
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
export async function findSites(draft: Draft, { path, name }: SymbolName): Promise<Site[]> {
  const word = splitName(name).at(-1) ?? '';
  if (!/^[^\s\0]+$/.test(word))
    throw new AgentError('usage', `'${name}' is not a name`, ['write NAME, Class.NAME or PATH::NAME']);
  const sources = await draft.findHolders(word);
  const isGenerated = (source: Source): boolean => source.path !== path && hasGeneratedName(source.path);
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
  { start }: Draft,
  sites: readonly Site[],
  { path, name }: SymbolName,
): Promise<Definition[]> {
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
  const definitions: Definition[] = [];
  const isPrimary = ({ binding }: Declaration): number =>
    Number(!binding.isPrototype) + Number(binding.kind !== 'variable');
  for (const one of ([exact, outer].find(({ length }) => length > 0) ?? matches).toSorted(
    (a, b) => isPrimary(b) - isPrimary(a),
  )) {
    const isKnown = definitions.some((known) => known.includes(one) || known[0].binding.scope === one.binding.scope);
    if (!isKnown) definitions.push((await start.run(() => listLinked(start.resolver, one, all))) as Definition);
  }
  return definitions;
}

export async function chooseDefinition(draft: Draft, sites: readonly Site[], symbol: SymbolName): Promise<Definition> {
  const { path, name } = symbol;
  const [first, ...others] = await listDefinitions(draft, sites, symbol);
  if (first && others.length === 0) return first;
  if (first) {
    const labels = [first, ...others].map(([{ binding }]) => shellWord(`${binding.path}::${qualifyName(binding)}`));
    const more = labels.length > MOST_PLACES ? [`and ${labels.length - MOST_PLACES} more`] : [];
    throw new AgentError(
      'usage',
      [`${name} has ${labels.length} definitions:`, ...labels.slice(0, MOST_PLACES), ...more].join('\n'),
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

/** A server knows types, so it settles what the facts leave open. What it has not seen keeps its verdict. */
async function consultServer(
  draft: Draft,
  server: LanguageServer,
  { site: home }: Declaration,
  verdicts: Map<Site, Verdict>,
): Promise<void> {
  const revision = {
    commit: draft.overlay.commit,
    overlay: draft.overlay.diffs.map(({ path, after }) => ({ path, text: after })),
  };
  const sites = [...verdicts.keys()].filter(
    (site) => isCode(site) && draft.fx.languages.serverFor(site.path) === server,
  );
  const candidates = [...new Set(sites.map(({ path }) => path))];
  const listReferences = async ({ path, source, offset }: Site): Promise<Site[]> => {
    const spans: TextSpan[] = await server.references(revision, { path, offset: source.toStored(offset), candidates });
    const keys = new Set(spans.map((span) => `${span.start}:${span.path}`));
    return sites.filter((site) => keys.has(`${site.source.toStored(site.offset)}:${site.path}`));
  };
  const confirmed = new Set(await listReferences(home));
  const isOpen = (site: Site): boolean => verdicts.get(site) === 'ambiguous' || verdicts.get(site) === 'doubtful';
  // It also lists the key of `{ a }` for a variable and the reverse, and what is ours that way is already known.
  for (const site of confirmed) if (isOpen(site) || site.bindings.length === 0) verdicts.set(site, 'ours');
  for (const site of sites) {
    // A member is taken for ours where it has no namesake here, but the server also knows the libraries.
    const isGuessed =
      verdicts.get(site) === 'ours' &&
      site.use?.kind === 'member' &&
      site.bindings.length === 0 &&
      (await draft.start.run(() => site.use && draft.start.resolver.lookUp(site.use).kind !== 'bindings'));
    if (confirmed.has(site) || !(isOpen(site) || isGuessed)) continue;
    const group = await listReferences(site).catch(() => []);
    const isOurs = group.some((one) => !one.shorthand && one.bindings.length > 0 && verdicts.get(one) === 'ours');
    for (const one of group.filter((member) => isOpen(member) || member === site)) {
      verdicts.set(one, isOurs ? 'ours' : 'other');
      confirmed.add(one);
    }
  }
}

export interface Judged {
  references: References;
  verdicts: Map<Site, Verdict>;
}

export async function judgeSites(draft: Draft, sites: readonly Site[], definition: Definition): Promise<Judged> {
  const { start, fx } = draft;
  const references = await start.run(() => new References(start.resolver, sites, definition));
  const [home] = definition;
  const judge = (site: Site): Verdict => {
    if (site.context === 'keyword') return 'other';
    if (!isCode(site) && site.bindings.length === 0) return judgeMention(references, site);
    if (references.isOwnLanguage(site)) return references.judge(site);
    // A file of this language that the parser gave up on.
    return !site.facts && familyOf(site.path) === references.dialect.family ? 'ambiguous' : 'other';
  };
  const results = await start.map(sites, judge);
  const verdicts = new Map(sites.map((site, index) => [site, results[index] ?? 'other']));
  const server = fx.languages.serverFor(home.site.path);
  await (server && consultServer(draft, server, home, verdicts))?.catch((error: unknown) => {
    if (error instanceof AgentError && error.kind === 'interrupted') throw error;
    draft.doubt(home.site, `no references from ${server && SERVERS[server.language].name}: ${messageOf(error)}`);
  });
  return { references, verdicts };
}

export const sitesJudged = ({ verdicts }: Judged, ...wanted: Verdict[]): Site[] =>
  [...verdicts].filter(([, verdict]) => wanted.includes(verdict)).map(([site]) => site);

export function ambiguityError(
  message: string,
  places: readonly Pick<Site, 'source' | 'offset'>[],
  hints: readonly string[],
): AgentError {
  const lines = [
    ...new Set(
      places.map(
        ({ source, offset }) =>
          `${showPath(source.path)}:${source.placeOf(offset).line}: ${shorten(source.after(source.lineStart(offset)).trim(), 100)}`,
      ),
    ),
  ];
  const more = lines.length > MOST_PLACES ? [`and ${lines.length - MOST_PLACES} more`] : [];
  return new AgentError('reply', [`${message}:`, ...lines.slice(0, MOST_PLACES), ...more].join('\n'), hints);
}

/** The one definition of a name, with its references. Throws where some cannot be told from a namesake's. */
export async function findSureReferences(draft: Draft, symbol: SymbolName, mayBeUnsure = false): Promise<Judged> {
  if (symbol.path !== undefined) await draft.open(symbol.path);
  const sites = await findSites(draft, symbol);
  const definition = await chooseDefinition(draft, sites, symbol);
  const [{ binding }] = definition;
  draft.requireReadable(binding.path);
  const judged = await judgeSites(draft, sites, definition);
  const unsure = sitesJudged(judged, 'ambiguous');
  if (unsure.length === 0 || mayBeUnsure) return judged;
  const language = serverLanguageOf(binding.path);
  const server = language && !draft.fx.languages.serverFor(binding.path) ? SERVERS[language] : undefined;
  const remedy = server && (server.packages ? `git agent setup languages ${language}` : `put ${server.name} on PATH`);
  throw ambiguityError(
    `cannot tell whether these places mean ${binding.path}::${qualifyName(binding)} or a namesake`,
    unsure,
    [
      ...(remedy ? [`a language server can tell by types: ${remedy}`] : []),
      `${remedy ? 'or ' : ''}declare the types at those places, or rename the namesake's uses by hand first`,
    ],
  );
}
