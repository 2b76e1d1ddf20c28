// Decides whether a name in a comment, a string or a document surely means one given definition.
import { roleOf } from '../locate/roles';
import type { Use } from '../names/facts';
import { UNKNOWN, type Referent } from '../names/target';
import { isMember } from './definitions';
import { isDistinctive, type References, type UseVerdict } from './references';
import { memberOf, topName } from './resolver';
import { findUseBefore, type Site } from './sites';
import { moduleWordOf } from './specifiers';

/** Calls that take an object, and then the name of one of its members. */
export const REFLECTION = /(attr|patch\.object|spyOn|stub|spy|replace|method|mock)\(\s*[\w$.]+\s*,\s*['"]$/;

/** What a changelog says was true of its release, and stays so. */
export const isHistory = (path: string): boolean =>
  roleOf(path) === 'prose' &&
  /(^|\/)(change(s|logs?)|history|news|releases?|release[-_]?notes)[./]|(^|\/)(CHANGE\w*|NEWS)$/i.test(path);

/** True inside Python's `__all__ = [...]`. */
export const isInExportList = (textBefore: string): boolean =>
  /^__all__\b[^\n]*?[[(][^\])]*$/m.test(
    textBefore
      .slice(textBefore.lastIndexOf('\n__all__') + 1)
      .replace(/#.*/g, '')
      .replace(/:\s*\w+\[[^\]]*\]/, '')
      .replaceAll('\n', ' '),
  );

/** The use that a string amounts to, where a program turns it into one. */
function findUseInString(site: Site, name: string): Use | undefined {
  const { source, offset, facts, context } = site;
  if (!facts) return undefined;
  const [before, after] = [source.text.slice(Math.max(0, offset - 200), offset), source.after(offset + name.length)];
  if (context === 'annotation') {
    const [first = name, ...rest] = `${/[\w.]*$/.exec(before)?.[0]}${name}`.split('.');
    return rest.reduce(memberOf, topName(facts, first));
  }
  if (facts.language === 'rust' && /(?<!\{)\{$/.test(before) && /^[:}]/.test(after)) return topName(facts, name);
  if (!/['"]$/.test(before) || !/^['"]/.test(after)) return undefined;
  if (facts.language === 'python' && isInExportList(source.text.slice(0, offset))) return topName(facts, name);
  const isIndex = facts.language !== 'python' && /[\w$]\[['"]$/.test(before);
  const gap = isIndex || REFLECTION.test(before) ? /\s*[,[]\s*['"]$/.exec(before)?.[0] : undefined;
  const receiver = gap === undefined ? undefined : findUseBefore(site, offset - gap.length);
  return receiver && memberOf(receiver, name);
}

function resolveMention({ resolver, name, dialect }: References, site: Site, qualifier: string[]): Referent {
  const use = site.context === 'comment' ? undefined : findUseInString(site, name);
  if (use && resolver.dialectOf(use).family === dialect.family) return resolver.lookUp(use);
  return dialect.family === 'python' && qualifier.length > 0
    ? resolver.resolveDotted([...qualifier, name], site.path)
    : UNKNOWN;
}

/** Written as code is: in backticks, as a call, in a link, or as the first word of a Go doc comment. */
const isMarked = (before: string, after: string): boolean =>
  after.startsWith('(') ||
  before.split(/`+/).length % 2 === 0 ||
  /(\{@link(plain)?|@see|\.\. (auto)?\w+::)\s+[\w.#]*$|(>>>|\bimport) .*$/.test(before);

export function judgeMention(references: References, site: Site): UseVerdict {
  const { name, namesakes, ours, resolver } = references;
  const { source, offset, facts, context, path } = site;
  const [before, after] = [source.before(offset), source.after(offset + name.length)];
  const qualifier =
    /(?:[\p{L}_][\p{L}\p{N}_]*(?:\.|::?|#))*$/u
      .exec(before)?.[0]
      .split(/[.:#]+/)
      .slice(0, -1) ?? [];
  const isPath =
    /[^\s/*<]\/$|\w-$/.test(before) ||
    /^(\/\w|-\w|\.(py|[cm]?[jt]sx?|java|go|rs|[ch]|md|rst|html?|txt|json)\b)/.test(after);
  const isImported = facts?.uses.some((use) => use.kind === 'module' && use.line === site.line && context === 'string');
  if (isPath || isImported) return 'other';
  const target = resolveMention(references, site, qualifier);
  if (references.isOurs(target)) return isHistory(path) ? 'doubtful' : 'ours';
  if (target.kind === 'bindings' || target.kind === 'module') return 'other';

  const own = facts && references.isOwnLanguage(site) ? facts.top.bindings.get(name) : undefined;
  if (own && !own.some((one) => ours.has(one)) && ![...ours].some((one) => one.path === path)) return 'other';
  const isProse =
    context === 'comment' ||
    (context === 'text' &&
      roleOf(path) !== 'data' &&
      /^$|\.(mdx?|rst|txt|adoc|markdown)$/.test(/\.\w+$/.exec(path)?.[0] ?? ''));
  const isDocComment =
    /^\s*\/\/ $/.test(before) &&
    references.declarations.some(
      (one) =>
        one.site.path === path &&
        one.site.line > site.line &&
        source.text
          .slice(source.lineStart(offset), source.lineStart(one.site.offset))
          .split('\n')
          .slice(0, -1)
          .every((line) => /^\s*\/\//.test(line)),
    );
  const owners = [...ours].map((one) => (isMember(one) ? one.scope.name : moduleWordOf(one.path)));
  const isOwned = qualifier.length > 0 && owners.includes(qualifier.at(-1));
  const isCode = isDistinctive(name) || isMarked(before, after);
  const isHome = [...ours].some((one) => one.path === path) && !namesakes.some((one) => one.path === path);
  // A plain word after a dot, as in `res.json()`, is most likely a library's.
  const isForeign = qualifier.length > 0 && !isOwned && !isDistinctive(name);
  const rivals = namesakes.filter(({ scope }) => scope.kind !== 'object');
  const isSole =
    (rivals.length === 0 || (isHome && qualifier.length === 0)) &&
    !isForeign &&
    (isHome || !resolver.dialectOf(references.declarations[0].binding).builtins.has(name));
  if (isProse && !isHistory(path) && (isOwned || isDocComment || (isCode && isSole))) return 'ours';
  const isWholeString = context !== 'comment' && /['"]$/.test(before) && /^['"]/.test(after);
  return isCode ||
    isOwned ||
    (context === 'comment' && !isForeign && references.isBoundIn(site)) ||
    (isWholeString &&
      (references.isBoundIn(site) ||
        (references.isMember && references.isOwnLanguage(site) && (isHome || rivals.length === 0))))
    ? 'doubtful'
    : 'other';
}
