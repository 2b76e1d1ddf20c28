// Moves top-level definitions into another Python or JavaScript file, with the imports that they need.
import { AgentError } from '../../core/errors';
import { withLineEndingOf } from '../../core/text/lines';
import { familyOf } from '../../core/names/dialects';
import {
  checkDestination,
  describeRelocation,
  findSharedLoggers,
  listTaken,
  planDeparture,
  removeDeparted,
  type Departure,
} from '../../core/refactor/departure';
import { listExportedNames } from '../../core/refactor/exports';
import { readStyle } from '../../core/refactor/import-style';
import { isInAny, type Module } from '../../core/refactor/layout';
import { checkAssignments, findNeeds, findPrecedent, importName, type Needs } from '../../core/refactor/needs';
import { findPlace, insertCode, writeMovedCode, writeOpening } from '../../core/refactor/placement';
import { redirectImports } from '../../core/refactor/redirect';
import type { MoveSymbols } from '../../core/refactor/refactoring';
import { rebaseSpecifiers, type Relocation } from '../../core/refactor/relocation';
import { selectStatements } from '../../core/refactor/selection';
import type { ParsedSource } from '../../core/refactor/source';
import { dottedNameOf } from '../../core/refactor/specifiers';
import { folderOf } from '../../core/text/paths';
import { showPath } from '../../core/text/quoting';
import { avoidCycles } from './cycles';
import type { RefactorDraft } from './draft';
import { addExports, addImports, createPackages, findImporters, readModule } from './modules';
import { checkModuleName, redirectOthers } from './move-file';
import { mendDottedMentions, mendPathMentions, type Fate } from './moved-mentions';
import { ambiguityError } from './references';
import type { Snapshot } from './snapshot';

/** Names whose value depends on the file that they stand in. */
const OWN_FILE = /\b(__file__|__dirname|__filename|import\.meta\.(url|dirname))\b/g;

interface Move {
  from: Module;
  to: Module;
  departure: Departure;
  relocation: Relocation;
}

function checkLanguages(path: string, destination: string): 'python' | 'js' {
  const [family, other] = [path, destination].map((one) => (/\.(vue|svelte)$/.test(one) ? undefined : familyOf(one)));
  if (family !== 'python' && family !== 'js')
    throw new AgentError('usage', 'definitions can be moved only in Python, JavaScript and TypeScript', [
      'for other languages, describe the move to git agent run',
    ]);
  if (other === family && destination !== path) return family;
  throw new AgentError(
    'usage',
    `the destination must be another file in the language of ${showPath(path)}, not ${showPath(destination)}`,
  );
}

/** Creates the destination if it is missing. */
async function prepareMove(draft: RefactorDraft, { path, names, destination }: MoveSymbols): Promise<Move> {
  if (!(await draft.start.codebase.paths()).includes(destination)) {
    const original = await readModule(draft, path);
    checkModuleName(destination);
    await createPackages(draft, destination);
    await draft.write(destination, writeOpening(original, selectStatements(original, names)));
  }
  const { now } = draft;
  const [from, to] = [await readModule(draft, path), await readModule(draft, destination)];
  const departure = planDeparture(from, names);
  const relocation = describeRelocation(now.resolver, from, destination, departure);
  await now.run(() => checkDestination(from, to, departure, relocation));
  checkAssignments(from, departure);
  return { from, to, departure, relocation };
}

/** `before` is the repository that `move` was read from. */
async function fillDestination(
  draft: RefactorDraft,
  before: Snapshot,
  { from, to, departure, relocation }: Move,
  needs: Needs,
): Promise<void> {
  const { path } = to.source;
  const { edits, additions, stuck } = await before.run(() => redirectImports(to, relocation));
  if (stuck.length > 0)
    throw ambiguityError(
      'these uses of the old module cannot be mended',
      stuck.map((offset) => ({ source: to.source, offset })),
      ['import the names plainly there first'],
    );
  const inner = await before.run(() => [...needs.edits, ...rebaseSpecifiers(relocation, from, departure.statements)]);
  await draft.edit(to.source, edits);
  const cleared = await readModule(draft, path);
  const shared = findSharedLoggers(from, to, departure);
  const names = new Set([...departure.names].filter((name) => !shared.has(name)));
  const place = findPlace(cleared, names, new Set([...needs.atLoad, ...shared.keys()]));
  const statements = departure.statements.filter((one) => ![...shared.values()].includes(one));
  const filled = cleared.source.apply([
    insertCode(cleared, place, writeMovedCode(from, { ...departure, statements }, inner)),
  ]);
  const isNew = (await draft.start.sources([path])).every(({ text }) => text === '');
  await draft.write(path, isNew ? withLineEndingOf(from.source.stored, filled) : filled);
  await addImports(draft, path, [...needs.imports, ...additions], readStyle(to, from));
  const [ownFile] = [...from.source.text.matchAll(OWN_FILE)].filter(({ index }) =>
    isInAny(departure.statements, index),
  );
  if (!ownFile || folderOf(path) === folderOf(from.source.path)) return;
  const source = await draft.open(path);
  draft.doubt(
    { ...source.placeOf(source.text.lastIndexOf(ownFile[0])), source },
    `the moved code uses ${ownFile[0]}, which now means another folder`,
  );
}

/** A patch of `old.name` must follow the code that looks the name up. */
const fateAfter =
  ({ from, departure: { names, kept, usedByMoved } }: Move, unused: readonly string[]): Fate =>
  (member, holder) => {
    const mayPatch = holder.path.endsWith('.py');
    if (names.has(member)) return mayPatch && kept.includes(member) ? 'both' : 'moved';
    if (!mayPatch || !usedByMoved.has(member) || !from.facts.top.bindings.has(member)) return undefined;
    return unused.includes(member) ? 'moved' : 'both';
  };

export async function moveSymbols(draft: RefactorDraft, refactoring: MoveSymbols): Promise<void> {
  const { path, destination } = refactoring;
  await draft.open(path);
  const family = checkLanguages(path, destination);
  const move = await prepareMove(draft, refactoring);
  const { from, to, departure, relocation } = move;
  const { names, exported, listed, kept, spare, isEverything } = departure;
  const before = draft.now;

  const words = [...exported.map(({ name }) => name), ...spare];
  const mayMatter = ({ text, path: one }: ParsedSource): boolean =>
    one !== destination &&
    (isEverything ||
      /(import|export) (type )?\*/.test(text) ||
      words.some((word) => word === 'default' || text.includes(word)));
  const importers = await findImporters(draft, path, family, mayMatter);
  draft.requireReadable(path);
  // The source only imports these itself, but other files take them from it.
  const passedOn = (await before.map([...importers, to], (module) => listTaken(relocation, module, spare))).flat();
  const unused = spare.filter((name) => !passedOn.includes(name));
  const { needs, returning, oldName, newName } = await before.run(() => {
    const [there, here] = [
      findPrecedent(relocation, to, from, ...importers),
      findPrecedent(relocation, from, to, ...importers),
    ];
    return {
      needs: findNeeds(relocation, from, to, departure, isEverything ? passedOn : [], there),
      returning: kept.map((name) => importName(relocation, from, name, path, destination, here)),
      oldName: dottedNameOf(before.project, path, here),
      newName: dottedNameOf(before.project, destination, here),
    };
  });

  await redirectOthers(draft, importers, relocation);
  await fillDestination(draft, before, move, needs);
  const exports =
    family === 'python' ? exported.filter(({ name }) => listed.includes(name)) : [...exported, ...returning];
  await addExports(draft, destination, exports, readStyle(to, from));
  if (isEverything) await draft.write(path, undefined);
  else {
    const lent = needs.borrowed.filter((name) => listExportedNames(from, name).length === 0);
    await draft.edit(from.source, removeDeparted(from, departure, unused));
    await addImports(draft, path, returning, readStyle(from, to));
    await addExports(
      draft,
      path,
      lent.map((name) => ({ local: name, name })),
      readStyle(from, to),
    );
  }
  await avoidCycles(draft, destination, ({ importer, item, files }) =>
    importer === destination
      ? needs.imports.some(({ local }) => local === item.local)
      : files.at(-1) === destination && names.has(item.name),
  );
  if (family === 'python')
    await mendDottedMentions(draft, oldName, newName, isEverything ? undefined : fateAfter(move, unused));
  if (isEverything) await mendPathMentions(draft, path, destination);
}
