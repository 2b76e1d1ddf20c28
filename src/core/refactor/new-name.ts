// Refuses a new name that is no identifier, or that would clash with, hide or be hidden by another.
import { AgentError } from '../errors';
import type { Dialect } from '../names/dialects';
import { wordSet, type Binding, type NameLocation, type LexicalScope, type Use } from '../names/facts';
import { bindingsInScope } from '../names/resolver';
import { folderOf } from '../text/paths';
import { showPath } from '../text/quoting';
import { isFileLocal, isMember, listDeclarations } from './definitions';
import type { References } from './references';
import type { Site } from './sites';

const COMMON = 'if else for while return';
const C_LIKE = `${COMMON} break continue do switch case default`;
const RESERVED: Record<Dialect['family'], string> = {
  python: `${COMMON} False None True and as assert async await break class continue def del elif except finally from global import in is lambda nonlocal not or pass raise try with yield`,
  js: `${C_LIKE} await catch class const debugger delete enum export extends false finally function import in instanceof let new null static super this throw true try typeof var void with yield implements interface package private protected public arguments eval undefined`,
  go: 'break case chan const continue default defer else fallthrough for func go goto if import interface map package range return select struct switch type var _ init',
  rust: `${COMMON} as async await break const continue crate dyn enum extern false fn impl in let loop match mod move mut pub ref self Self static struct super trait true type unsafe use where _`,
  jvm: `${C_LIKE} abstract assert boolean byte catch char class const double enum extends false final finally float goto implements import instanceof int interface long native new null package private protected public short static super synchronized this throw throws transient true try void volatile`,
  c: `${C_LIKE} auto bool char const double enum extern float goto inline int long register restrict short signed sizeof static struct typedef union unsigned void volatile`,
  csharp: `${C_LIKE} as base bool class const enum event false in int interface is lock namespace new null object out ref static string struct this throw true try using void`,
  ruby: `${COMMON} alias and begin break case class def do elsif end ensure false in module next nil not or rescue self super then true unless until when yield`,
  php: `${C_LIKE} array as class const echo fn foreach function list match namespace new print static throw try use`,
  lua: `${COMMON} and break do elseif end false function goto in local nil not or repeat then true until`,
  shell: 'if then else elif fi case esac for while until do done in function select time',
  haskell: 'case class data deriving do else if import in instance let module newtype of then type where',
};

/** Without a family, it refuses only what no language allows. */
export function checkIdentifier(name: string, family?: Dialect['family']): void {
  const spelling =
    !family || family === 'js' || family === 'jvm'
      ? /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u
      : /^[\p{ID_Start}_]\p{ID_Continue}*$/u;
  if (!spelling.test(name))
    throw new AgentError('usage', `'${name}' is not an identifier`, ['give the bare name, without a path or a class']);
  if (family && wordSet(RESERVED[family]).has(name))
    throw new AgentError('usage', `'${name}' is a keyword, not an identifier`, ['choose another name']);
}

const listScopes = (scope: LexicalScope | undefined): LexicalScope[] =>
  scope ? [scope, ...listScopes(scope.parent)] : [];

/** `taken` holds the places where the new name already stands, and `renamed` those that are to get it. */
function findClash(
  references: References,
  newName: string,
  renamed: readonly Site[],
  taken: readonly Site[],
): NameLocation | undefined {
  const { resolver, dialect, ours, declarations } = references;
  const scopes = new Set([...ours].map(({ scope }) => scope).filter(({ kind }) => kind !== 'object'));
  const sibling = [...scopes].flatMap(({ bindings }) => bindings.get(newName) ?? [])[0];
  if (sibling) return sibling;

  const isRelated = (one: LexicalScope, other: LexicalScope): boolean =>
    (dialect.hasSplitClasses === true && one.name === other.name) ||
    resolver.listAncestry(one).classes.has(other) ||
    resolver.listAncestry(other).classes.has(one);
  const sharesSpace = (one: Binding, other: Binding): boolean =>
    one.scope.kind === 'class'
      ? other.scope.kind === 'class' && isRelated(one.scope, other.scope)
      : one.scope.kind === 'module' &&
        other.scope.kind === 'module' &&
        (dialect.shares === 'all' || (dialect.shares === 'package' && folderOf(one.path) === folderOf(other.path)));
  const rival = listDeclarations(taken).find((other) =>
    declarations.some((one) => sharesSpace(one.binding, other.binding) && !(isFileLocal(one) && isFileLocal(other))),
  );
  if (rival) return rival.binding;

  const isBare = (use: Use | undefined): use is Use => use?.kind === 'name';
  const hider = renamed.flatMap(
    ({ use }) => (isBare(use) && bindingsInScope({ ...use, name: newName }, dialect)) || [],
  )[0];
  if (hider) return hider;
  // A use of a built-in, or of a name from further out, would come to mean the renamed definition.
  const isGlobal = (use: Use): boolean =>
    declarations.some(
      (one) =>
        !isMember(one.binding) && !isFileLocal(one) && sharesSpace(one.binding, { ...one.binding, path: use.path }),
    );
  return taken
    .map(({ use }) => use)
    .filter(isBare)
    .find((use) => {
      const home = bindingsInScope(use, dialect)?.[0]?.scope;
      const around = listScopes(use.scope);
      const passed = home ? around.slice(0, around.indexOf(home)) : around;
      return (
        passed.some((scope) => scopes.has(scope) && (scope.kind !== 'class' || dialect.hasImplicitSelf)) ||
        (!home && isGlobal(use))
      );
    });
}

export function checkNewName(
  references: References,
  newName: string,
  renamed: readonly Site[],
  taken: readonly Site[],
): void {
  const clash = findClash(
    references,
    newName,
    renamed,
    taken.filter((site) => references.isOwnLanguage(site)),
  );
  if (clash)
    throw new AgentError('usage', `the name ${newName} is already taken, at ${showPath(clash.path)}:${clash.line}`, [
      'choose another name, or rename that one first',
    ]);
  const home = folderOf(references.declarations[0].site.path);
  const outsider = renamed.find(({ path, context }) => context === 'code' && folderOf(path) !== home);
  if (references.dialect.family === 'go' && outsider && !/^\p{Lu}/u.test(newName))
    throw new AgentError(
      'usage',
      `${newName} would not be exported, but ${showPath(outsider.path)}:${outsider.line} uses it from another package`,
      ['start the name with a capital'],
    );
}
