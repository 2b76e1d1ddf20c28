// Judges every place where a name is written: does it mean one given definition?
import { AgentError, messageOf } from '../../core/errors';
import { serverLanguageOf, SERVERS } from '../../core/lsp/servers';
import { familyOf } from '../../core/names/dialects';
import { qualifyName } from '../../core/refactor/definitions';
import { judgeMention } from '../../core/refactor/mentions';
import type { SymbolName } from '../../core/refactor/refactoring';
import { References, type UseVerdict } from '../../core/refactor/references';
import { isCode, type Site } from '../../core/refactor/sites';
import { judgeCode } from '../../core/refactor/verdicts';
import { showPath } from '../../core/text/quoting';
import { shorten } from '../../core/text/wording';
import { chooseDefinition, findSites, type DefinitionSite } from './definitions';
import type { RefactorDraft } from './draft';
import { consultServer } from './server';

const MOST_PLACES = 20;

export interface ClassifiedUses {
  references: References;
  verdicts: Map<Site, UseVerdict>;
}

export async function judgeSites(
  draft: RefactorDraft,
  sites: readonly Site[],
  definition: DefinitionSite,
): Promise<ClassifiedUses> {
  const { start, fx } = draft;
  const references = await start.run(() => new References(start.resolver, sites, definition));
  const [home] = definition;
  const judge = (site: Site): UseVerdict => {
    if (site.context === 'keyword') return 'other';
    if (!isCode(site) && site.bindings.length === 0) return judgeMention(references, site);
    if (references.isOwnLanguage(site)) return judgeCode(references, site);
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

export const sitesJudged = ({ verdicts }: ClassifiedUses, ...wanted: UseVerdict[]): Site[] =>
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

/** The one definition of a name, with a verdict on each place that holds the name. */
export async function findReferences(draft: RefactorDraft, symbol: SymbolName): Promise<ClassifiedUses> {
  if (symbol.path !== undefined) await draft.open(symbol.path);
  const sites = await findSites(draft, symbol);
  const definition = await chooseDefinition(draft, sites, symbol);
  draft.requireReadable(definition[0].site.path);
  return judgeSites(draft, sites, definition);
}

/** Throws where uses cannot be told from a namesake's. */
export function requireSure({ fx }: RefactorDraft, judged: ClassifiedUses): void {
  const unsure = sitesJudged(judged, 'ambiguous');
  if (unsure.length === 0) return;
  const [{ binding }] = judged.references.declarations;
  const language = serverLanguageOf(binding.path);
  const server = language && !fx.languages.serverFor(binding.path) ? SERVERS[language] : undefined;
  const remedy = server && (server.packages ? `git agent setup languages ${language}` : `put ${server.name} on PATH`);
  throw ambiguityError(
    `cannot tell whether these places mean ${showPath(binding.path)}::${qualifyName(binding)} or a namesake`,
    unsure,
    [
      ...(remedy ? [`a language server can tell by types: ${remedy}`] : []),
      `${remedy ? 'or ' : ''}declare the type of the object at each of those places`,
    ],
  );
}
