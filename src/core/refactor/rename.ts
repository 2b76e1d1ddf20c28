// Writes a new name at each place that means the renamed definition, and finds what forbids a rename.
import { AgentError } from '../errors';
import { showPath } from '../text/quoting';
import { isMember, type Declaration } from './definitions';
import { isQualified } from './member-verdicts';
import type { References } from './references';
import type { Site } from './sites';
import type { TextEdit } from './source';

/** Where one word is both a key and a variable, or both an import and its local name, only one side may change. */
function spellNewName(references: References, site: Site, newName: string): string {
  const { name, ours, dialect, resolver } = references;
  const own = site.bindings.filter((binding) => ours.has(binding));
  const alias =
    own.find(({ target }) => target && target === site.use) ??
    own.find(
      ({ target }) =>
        target?.kind === 'module' &&
        /^\s*import [\w, ]*$/.test(site.source.before(site.offset)) &&
        !/ as $/.test(site.source.before(site.offset)) &&
        dialect.family === 'python',
    );
  if (alias?.target && alias.target.kind !== 'name' && !references.isOurs(resolver.lookUp(alias.target)))
    return site.shorthand ? `${name}: ${newName}` : `${name} as ${newName}`;
  if (!site.shorthand || own.some(({ target }) => target)) return newName;
  const isVariable = site.shorthand === 'pattern' ? own.some((one) => !isMember(one)) : ![...ours].some(isMember);
  return isVariable ? `${name}: ${newName}` : `${newName}: ${name}`;
}

export const renameAt = (references: References, site: Site, newName: string, spelling?: string): TextEdit => ({
  start: site.offset,
  end: site.offset + references.name.length,
  text: spelling ?? spellNewName(references, site, newName),
});

/** Throws where a program finds the definition by a name that it puts together, or that a parameter spells. */
export function checkDynamicUses({ resolver, declarations, sites, name }: References): void {
  const [{ binding, site }] = declarations;
  const hints = ['describe the change to git agent run, which can change both sides'];
  const isFixture = /@[\w.]*fixture\b.*\n(\s*@.*\n)*\s*(async )?def $/.test(
    site.source.text.slice(Math.max(0, site.offset - 300), site.offset),
  );
  const asker = isFixture
    ? sites.find(({ bindings }) => bindings.some(({ scope }) => scope.kind === 'function'))
    : undefined;
  if (asker)
    throw new AgentError(
      'reply',
      `${showPath(asker.path)}:${asker.line}: this parameter may ask for the fixture ${name} by its name`,
      hints,
    );
  const owners = binding.scope.kind === 'class' ? [...resolver.listAncestry(binding.scope).classes] : [binding.scope];
  for (const { path, text } of resolver.project.files([...new Set(owners.map((scope) => scope.path))])) {
    if (!/\b(getattr|globals|send)\(|\bthis\[/.test(text)) continue;
    const built = [...text.matchAll(/['"`](\w{2,})(?:['"]\s*\+|[$#]?\{|%s)/g)].find(
      ([, prefix = '']) =>
        name.startsWith(prefix) &&
        name !== prefix &&
        /_$|^[a-z]+\p{Lu}$/u.test(prefix.endsWith('_') ? prefix : name.slice(0, prefix.length + 1)),
    );
    if (built)
      throw new AgentError(
        'reply',
        `${showPath(path)}:${text.slice(0, built.index).split('\n').length}: a name that starts with ${built[1]} is put together here, and may be ${name}`,
        hints,
      );
  }
}

const listMethods = ({ declarations }: References): Declaration[] =>
  declarations.filter(({ binding }) => isMember(binding) && binding.kind === 'function');

const fixedNameError = ({ declarations: [{ site }], name }: References, reason: string): AgentError =>
  new AgentError('reply', `${showPath(site.path)}:${site.line}: ${name} cannot be renamed, since ${reason}`, [
    'to give it a second name, add a function that calls it',
  ]);

/** Throws for a name that the language or its standard library calls. */
export function checkFixedName(references: References): void {
  const { name, dialect } = references;
  const { family } = dialect;
  const isMethod = listMethods(references).length > 0;
  const isEntry = name === 'main' ? /^(go|c|rust|jvm)$/.test(family) : name === 'init' && family === 'go' && !isMethod;
  const isHook =
    isMethod && (name === dialect.constructorName || /^(__\w+__|toString|toJSON|equals|hashCode)$/.test(name));
  if (isEntry || isHook) throw fixedNameError(references, 'the language calls it by that name');
  if (
    family === 'go' &&
    isMethod &&
    /^(String|Error|Unwrap|Read|Write|Close|Len|Less|Swap|ServeHTTP|Format|Scan|(Unm|M)arshal\w+)$/.test(name)
  )
    throw fixedNameError(references, "it may satisfy a library's interface");
}

/**
 * Throws for a member that overrides a library's, and gives the library's class where that is only possible.
 * `uses` are the places in code that mean it.
 */
export function findForeignBase(references: References, uses: readonly Site[]): string | undefined {
  const { resolver, dialect, name } = references;
  // A field that is only assigned, as by `self.a = 1`, is no override.
  const members = references.declarations.filter(({ binding, site }) => isMember(binding) && !isQualified(site));
  const [base] = members.flatMap(({ binding }) => resolver.listAncestry(binding.scope).foreign);
  const overrides = uses.some(({ use }) => use?.receiver?.kind === 'super' && resolver.lookUp(use).kind !== 'bindings');
  const isUnused = uses.every(({ bindings }) => bindings.length > 0);
  if (
    members.length > 0 &&
    (overrides || (base && isUnused && !/^(jvm|csharp|go)$/.test(dialect.family) && !/^_|^test/.test(name)))
  ) {
    const what = `a member of ${base ?? 'a base'}, which is outside the repository`;
    throw fixedNameError(
      references,
      overrides ? `it overrides ${what}` : `it has no use here, and may override ${what}`,
    );
  }
  return /^_|^test/.test(name) || /^(jvm|csharp)$/.test(dialect.family) ? undefined : base;
}
