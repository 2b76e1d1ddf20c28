// Has a language server settle the references that the facts leave open.
import type { TextSpan } from '../../core/lsp/positions';
import type { Declaration } from '../../core/refactor/definitions';
import type { UseVerdict } from '../../core/refactor/references';
import { isCode, type Site } from '../../core/refactor/sites';
import type { LanguageServer } from '../../effects/languages';
import type { RefactorDraft } from './draft';

/** A server knows types, so it settles what the facts leave open. What it has not seen keeps its verdict. */
export async function consultServer(
  draft: RefactorDraft,
  server: LanguageServer,
  { site: home }: Declaration,
  verdicts: Map<Site, UseVerdict>,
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
