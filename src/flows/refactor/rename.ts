// Renames a definition and its uses.
import { AgentError } from '../../core/errors';
import { familyOf } from '../../core/names/dialects';
import { isWritable } from '../../core/policy/scope';
import { findPackageExports, keepsOldName, spellKeptImport } from '../../core/refactor/kept-export';
import { isHistory } from '../../core/refactor/mentions';
import { checkIdentifier, checkNewName } from '../../core/refactor/new-name';
import type { RenameSymbol } from '../../core/refactor/refactoring';
import { checkDynamicUses, checkFixedName, findForeignBase, renameAt } from '../../core/refactor/rename';
import { isCode, type Site } from '../../core/refactor/sites';
import { pathsOf } from '../../core/task/changes';
import { baseName } from '../../core/text/paths';
import { readSites } from './definitions';
import { unboundScope, type RefactorDraft } from './draft';
import { findReferences, requireSure, sitesJudged } from './references';

/** A build sets a C macro with `-DNAME`, where the name is no word of its own. */
async function renameInFlags(draft: RefactorDraft, name: string, newName: string): Promise<void> {
  for (const { path } of await draft.findHolders(`D${name}`, (one) => !isHistory(one))) {
    const source = await draft.open(path);
    const flags = source.findWord(`D${name}`).filter((offset) => /[-/]/.test(source.text.charAt(offset - 1)));
    await draft.edit(
      source,
      flags.map((offset) => ({ start: offset + 1, end: offset + 1 + name.length, text: newName })),
    );
  }
}

export async function renameSymbol(
  draft: RefactorDraft,
  { newName, keepsExport, ...symbol }: RenameSymbol,
): Promise<void> {
  const { start, fx } = draft;
  checkIdentifier(newName);
  const [judged, holders, scope] = await Promise.all([
    findReferences(draft, symbol),
    start.codebase.filesHolding([newName], true),
    fx.read.scope(),
  ]);
  const { references } = judged;
  const { name, dialect, declarations } = references;
  checkIdentifier(newName, dialect.family);
  if (newName === name) throw new AgentError('usage', `it is already named ${name}`);
  checkFixedName(references);
  requireSure(draft, judged);

  // A word in a protected document is no reason to give up, but one that a program reads is.
  const isLeft = (site: Site): boolean =>
    /comment|text/.test(site.context) && !isWritable(unboundScope(scope), site.path, false);
  const exports = keepsExport ? findPackageExports(references) : undefined;
  const found = await start.run(() =>
    sitesJudged(judged, 'ours').filter((site) => !exports || !keepsOldName(references, exports, site)),
  );
  const left = found.filter(isLeft);
  const renamed = found.filter((site) => !isLeft(site));
  const touched = new Set(pathsOf(renamed));
  const rivals = holders.filter(
    (path) =>
      familyOf(path) === dialect.family &&
      (touched.has(path) || dialect.shares || declarations.some(({ binding }) => binding.scope.kind === 'class')),
  );
  const taken = await readSites(draft, await start.sources(rivals), newName);
  await start.run(() => checkNewName(references, newName, renamed, taken));
  await start.run(() => checkDynamicUses(references));
  const base = await start.run(() => findForeignBase(references, renamed.filter(isCode)));
  const edits = await start.map(renamed, (site) =>
    renameAt(references, site, newName, exports && spellKeptImport(exports, site, newName)),
  );

  const [{ site: home, binding }] = declarations;
  if (base) draft.doubt(home, `if ${name} overrides a member of ${base}, it no longer does`);
  for (const site of left) draft.doubt(site, `this file is protected, so it still says ${name}`);
  for (const site of sitesJudged(judged, 'doubtful').filter((one) => !exports || isCode(one)))
    draft.doubt(site, `${name} was left here, and may mean what is now ${newName}`);
  for (const source of new Set(renamed.map((site) => site.source)))
    await draft.edit(
      source,
      edits.filter((_, index) => renamed[index]?.source === source),
    );
  if (/#\s*define\s+$/.test(home.source.before(home.offset))) await renameInFlags(draft, name, newName);
  // Java finds a class by the name of its file.
  if (baseName(home.path) === `${name}.java` && binding.scope.kind === 'module')
    await draft.move(home.path, `${home.path.slice(0, -`${name}.java`.length)}${newName}.java`);
}
