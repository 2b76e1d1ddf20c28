// Decides whether a name in code means one given definition.
import type { Use } from '../names/facts';
import { UNKNOWN, type Referent } from '../names/target';
import { folderOf } from '../text/paths';
import { isLocal, isMember } from './definitions';
import { judgeBySoleness, judgeMember } from './member-verdicts';
import { isDistinctive, type References, type UseVerdict } from './references';
import type { Site } from './sites';

const hasModules = ({ dialect }: References): boolean => dialect.family === 'js' || dialect.family === 'python';

/** A keyword argument names a field only where the class's constructor is made from its fields. */
function judgeKeyword({ declarations, resolver }: References, { receiver }: Use): UseVerdict {
  const fields = declarations.filter(
    ({ binding, site }) =>
      binding.kind === 'variable' && isMember(binding) && site.source.before(site.offset).trim() === '',
  );
  if (fields.length === 0 || !receiver) return 'other';
  const callee = resolver.resolve(receiver);
  const bindings = callee.kind === 'bindings' ? callee.bindings : [];
  const classes = bindings.flatMap(({ body }) => (body ? [...resolver.listAncestry(body).classes] : []));
  if (classes.length === 0) return bindings[0]?.kind === 'function' ? 'other' : 'ambiguous';
  const isOwner = fields.some(({ binding }) => classes.includes(binding.scope));
  return isOwner && !classes.some((one) => one.bindings.has('__init__')) ? 'ours' : 'other';
}

/** A name that its file neither defines nor imports. */
function judgeFreeName(references: References, site: Site, target: Referent): UseVerdict {
  const { dialect, declarations, isTopLevel, name } = references;
  const { shares, family, builtins, hasImplicitSelf } = dialect;
  if (declarations.every(isLocal)) return 'other';
  if (hasModules(references)) {
    const { top, exported } = references.resolver.factsOf(declarations[0].binding);
    if (!isTopLevel || builtins.has(name)) return 'other';
    // A script without exports defines globals.
    if (family === 'js' && top === exported) return judgeBySoleness(references, site);
    return target.kind === 'unknown' || top.isOpen ? 'ambiguous' : 'doubtful';
  }
  if (!isTopLevel && !hasImplicitSelf && family !== 'rust') return 'other';
  const isOutside = shares === 'package' && isTopLevel && folderOf(site.path) !== folderOf(declarations[0].site.path);
  if (isOutside && (family === 'go' || builtins.has(name))) return 'other';
  return references.isOutOfReach(site.path) ? 'other' : judgeBySoleness(references, site);
}

function judgeUse(references: References, use: Use, site: Site): UseVerdict {
  const { resolver, ours, name } = references;
  if (site.isKeywordArgument) return judgeKeyword(references, use);
  const target = resolver.lookUp(use);
  if (target.kind !== 'bindings')
    return use.kind === 'name' ? judgeFreeName(references, site, target) : judgeMember(references, use, site, target);
  const fitting = target.bindings.filter((one) => references.fits(one, use, site));
  if (fitting.length === 0) return judgeMember(references, use, site, UNKNOWN);
  if (fitting.some((one) => ours.has(one))) return references.isOutOfReach(site.path) ? 'other' : 'ours';
  // An import that could not be followed may be of this definition all the same.
  const imported = fitting[0]?.target;
  const isLost = imported?.name === name && imported.kind === 'member' && resolver.lookUp(imported).kind === 'unknown';
  return isLost && references.isTopLevel ? 'ambiguous' : 'other';
}

function isInImportPath(
  { dialect: { family }, name }: References,
  { source, offset, facts, line, column }: Site,
): boolean {
  const isAround = (use: Use): boolean =>
    use.line === line && use.column <= column && column < use.column + use.name.length;
  // Java's static import has a class in its path, and Haskell's header lists definitions.
  if (facts?.uses.some((use) => use.kind === 'module' && isAround(use)))
    return !(family === 'jvm' && /^\p{Lu}/u.test(name));
  return family !== 'haskell' && /^\s*(package|import|module|#\s*include)\b/.test(source.before(offset));
}

/** A word of code that the facts do not list: in a macro, a label, an attribute or the path of an import. */
function judgeStray(references: References, site: Site): UseVerdict {
  const { source, offset } = site;
  const isVariable = /[$@]$/.test(source.before(offset)) && /^(php|ruby|shell)$/.test(references.dialect.family);
  if (isVariable || isInImportPath(references, site)) return 'other';
  if (hasModules(references)) {
    if (/\b(typeof|nonlocal)\s+$/.test(source.before(offset))) return references.isBoundIn(site) ? 'ours' : 'other';
    return references.isMember ? 'ambiguous' : 'other';
  }
  if (references.declarations.every(isLocal) || references.isOutOfReach(site.path)) return 'other';
  // A macro's parameter hides the name in its body.
  const macro = /#\s*define\s+\w+\(([^)]*)\)(?:.*\\\n)*.*$/.exec(
    source.text.slice(Math.max(0, offset - 2000), source.nextLine(offset) - 1),
  );
  return macro?.[1]?.split(/\W+/).includes(references.name) ? 'other' : judgeBySoleness(references, site);
}

/** A word in a component's template, or where the parser lost its way. */
function judgeUnread(references: References, site: Site): UseVerdict {
  const { name, namesakes, dialect } = references;
  if (dialect.family === 'js' && !references.isBoundIn(site) && !references.isMember) return 'doubtful';
  const isExpression = /<\/?$|\{\{?\s*$|=["{]$/.test(site.source.before(site.offset));
  return namesakes.length === 0 && (isDistinctive(name) || isExpression) ? 'ours' : 'ambiguous';
}

export function judgeCode(references: References, site: Site): UseVerdict {
  const { bindings, shorthand } = site;
  if (bindings.some((one) => references.ours.has(one))) return 'ours';
  if (site.context === 'unread' && !site.use && bindings.length === 0) return judgeUnread(references, site);
  const use = references.findUse(site);
  const verdict = use && judgeUse(references, use, site);
  // A literal with this key may be an object of our type. The value in `{ a }` says nothing of its key.
  const isKey = bindings.some(({ scope }) => scope.kind === 'object') && (!use || !!shorthand);
  if (isKey && verdict !== 'ours' && references.isMember && references.dialect.family === 'js') return 'ambiguous';
  return verdict ?? (bindings.length > 0 ? 'other' : judgeStray(references, site));
}
