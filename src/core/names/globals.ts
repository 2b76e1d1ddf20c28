// Looks up a name that its file neither defines nor imports: in the file's package, or in the whole repository.
import { folderOf } from '../text/paths';
import { BROWSER_NAMES } from './builtins/javascript';
import { C_HEADERS } from './builtins/others';
import { familyOf, weakest, type Certainty } from './dialects';
import type { Binding, FileFacts, LexicalScope, Use } from './facts';
import { filesInPackage } from './modules';
import { byNearness, findDefinitions } from './project';
import { bindingsInScope, type Resolver } from './resolver';
import { FOREIGN, missing, type Referent } from './target';

const MOST_HEADERS = 12;
const MOST_WITNESSES = 4;

/** The library headers that a C file includes, also through its own. Undefined if there are too many to follow. */
function listLibraryHeaders(resolver: Resolver, facts: FileFacts): string[] | undefined {
  const [files, headers] = [new Set([facts]), [] as string[]];
  for (const file of files) {
    if (files.size > MOST_HEADERS) return undefined;
    for (const include of file.top.sources) {
      const target = resolver.lookUp(include);
      if (target.kind !== 'module') headers.push(include.name.replace(/^<c(?=\w+>)|^.|(\.h)?.$/g, ''));
      else for (const one of resolver.project.facts(target.paths)) files.add(one);
    }
  }
  return headers;
}

function judgeInC(resolver: Resolver, use: Use, certainty: Certainty, searched: LexicalScope[]): Referent {
  const facts = resolver.factsOf(use);
  const home = [...C_HEADERS].find(([, names]) => names.has(use.name))?.[0];
  const headers = certainty === 'open' || facts.path.endsWith('.h') ? undefined : listLibraryHeaders(resolver, facts);
  const isClosed = headers?.every((header) => C_HEADERS.has(header)) === true;
  if (home)
    return isClosed && !headers?.includes(home) ? missing('certain', { searched, manifest: `<${home}.h>` }) : FOREIGN;
  // The C++ library's names are behind `std::`, unless the file opens that.
  const isQualified =
    facts.language === 'cpp' &&
    !facts.assumed.has('namespace') &&
    headers?.every(
      (header) =>
        C_HEADERS.has(header) ||
        (/^[a-z_]+$/.test(header) && facts.top.sources.some(({ name }) => name === `<${header}>`)),
    );
  return missing(isClosed || isQualified ? certainty : weakest(certainty, use.call ? 'possible' : 'open'), {
    searched,
  });
}

/** JavaScript has globals from scripts, declarations and hosts. Another file shows one by defining it so, or by using it. */
function judgeInJavaScript(resolver: Resolver, use: Use, certainty: Certainty, searched: LexicalScope[]): Referent {
  const { project } = resolver;
  const isBrowser = resolver.factsOf(use).uses.some(({ name }) => name === 'window' || name === 'document');
  if (isBrowser && BROWSER_NAMES.has(use.name)) return FOREIGN;
  const others = project.holders(use.name).filter((path) => path !== use.path);
  if (others.some((path) => /eslint|jshint|\.config\.\w+$|\.html?$/.test(path))) return missing('open', { searched });
  const code = byNearness(others, use.path).filter((path) => familyOf(path) === 'js');
  const witnesses = project.facts(
    [...new Set([...code.filter((path) => path.endsWith('.d.ts')), ...code])].slice(0, MOST_WITNESSES),
  );
  const isScript = ({ exported, top, uses }: FileFacts): boolean =>
    exported === top && !uses.some(({ kind }) => kind === 'module');
  const bindings = witnesses.filter(isScript).flatMap(({ top }) => top.bindings.get(use.name) ?? []);
  if (bindings.length > 0) return { kind: 'bindings', bindings };
  if (witnesses.some(({ assumed }) => assumed.has(use.name))) return FOREIGN;
  const isExported = witnesses.some(({ exported }) => exported.bindings.has(use.name));
  const isUsedFreely = witnesses.some(({ uses }) =>
    uses.some((one) => one.kind === 'name' && one.name === use.name && !bindingsInScope(one, resolver.dialectOf(one))),
  );
  return missing(isExported ? 'certain' : isUsedFreely ? weakest(certainty, 'likely') : certainty, { searched });
}

export function lookUpGlobal(resolver: Resolver, use: Use, certainty: Certainty, searched: LexicalScope[]): Referent {
  const { project } = resolver;
  const { family, shares } = resolver.dialectOf(use);
  if (family === 'js') return judgeInJavaScript(resolver, use, certainty, searched);
  if (shares === 'package') {
    const { namespace } = resolver.factsOf(use);
    const paths = new Set([
      ...project.inFolder(folderOf(use.path)),
      ...(namespace ? filesInPackage(project, namespace) : []),
    ]);
    const found = resolver.lookUpInPackage([...paths], use);
    return found.kind === 'missing'
      ? missing(weakest(certainty, found.certainty), { searched, expected: found.expected })
      : found;
  }
  const isLibrary = family === 'c' && [...C_HEADERS.values()].some((names) => names.has(use.name));
  if (shares === 'all' && !use.name.startsWith('$')) {
    // Ruby's constants are nested in modules, which are read as classes.
    const accepts = ({ scope, target }: Binding): boolean =>
      !target && (scope.kind === 'module' || (family === 'ruby' && use.isType === true));
    const search = { origin: use.path, family, accepts };
    // A class is mostly in a file of its name, and each base that is found so saves a search.
    const extension = use.path.replace(/.*\./, '');
    const stems = [use.name, use.name.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase()];
    const among = /^[A-Z]/.test(use.name) ? stems.flatMap((stem) => project.named(`${stem}.${extension}`)) : [];
    const named = findDefinitions(project, use.name, { ...search, among });
    const { bindings, isComplete } = named.bindings.length > 0 ? named : findDefinitions(project, use.name, search);
    if (bindings.length > 0) return isComplete && !isLibrary ? { kind: 'bindings', bindings } : FOREIGN;
    if (!isComplete) return FOREIGN;
  }
  return family === 'c' ? judgeInC(resolver, use, certainty, searched) : missing(certainty, { searched });
}
