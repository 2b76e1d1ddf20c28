// The names gate: new uses of what nothing defines, uses of what the change removes, and calls that no longer fit.
import type { Codebase, GateAnnotation, SourceFile } from '../../core/evaluate/gate';
import { looksGenerated } from '../../core/locate/origin';
import { hasGeneratedName } from '../../core/locate/roles';
import { familyOf } from '../../core/names/dialects';
import type { NameFault } from '../../core/names/fault';
import { byNearness } from '../../core/names/project';
import { Resolver } from '../../core/names/resolver';
import { annotateFault, isMisspelt } from '../../core/names/wording';
import { languageOf } from '../../core/syntax/languages';
import { findFaults } from '../names/faults';
import { Loader } from '../names/loader';
import type { Gate } from './gate';

/** What may be spent beyond the changed files. Most changes need one search or none. */
const BUDGET = { characters: 1_000_000, searches: 4 };
const MOST_PLACES_OF_A_FAULT = 5;
const MOST_FILES_FOR_SPELLING = 60;

const wordsOf = (files: readonly SourceFile[]): string[] =>
  files.flatMap(({ text, sendable }) => (sendable && text.match(/[A-Za-z_$][\w$]+/g)) || []);

/** Files that may hold the right spelling of these names: one slip leaves one half of a name whole. */
async function loadSimilar(codebase: Codebase, faults: readonly NameFault[]): Promise<SourceFile[]> {
  const halves = faults.flatMap(({ use: { name } }) => [
    name.slice(0, name.length >> 1),
    name.slice((name.length >> 1) + 1),
  ]);
  const origin = faults[0]?.use.path ?? '';
  const paths = await codebase.filesHolding(halves.filter((half) => half.length > 2));
  return codebase.load(
    byNearness(
      paths.filter((path) => familyOf(path) === familyOf(origin)),
      origin,
    ).slice(0, MOST_FILES_FOR_SPELLING),
  );
}

/** Keeps each message once for a line, and for its first few places. */
function withoutRepeats(annotations: readonly GateAnnotation[]): GateAnnotation[] {
  const places = new Map<string, Set<string>>();
  return annotations.filter(({ message, path, line }) => {
    const seen = places.get(message) ?? new Set();
    const isNews = seen.size < MOST_PLACES_OF_A_FAULT && !seen.has(`${line}:${path}`);
    places.set(message, seen.add(`${line}:${path}`));
    return isNews;
  });
}

export const namesGate: Gate = async ({ syntax }, { diffs, codebase }) => {
  const code = diffs.filter(
    ({ path, before, after = before ?? '' }) =>
      languageOf(path, after) && !hasGeneratedName(path) && !looksGenerated(path, after),
  );
  const loader = new Loader(syntax, codebase, { ...BUDGET });
  const [before, after] = [new Resolver(loader.view(diffs, 'before')), new Resolver(loader.view(diffs, 'after'))];
  const faults = await findFaults(loader, { before, after, changed: code.map(({ path }) => path) }, code);
  if (faults.length === 0) return {};

  const known = [
    ...loader.loadedFiles(),
    ...[before, after].flatMap(({ project }) => project.files(diffs.map(({ path }) => path))),
  ];
  const libraries = [...new Set(faults.map(({ use }) => after.dialectOf(use)))].flatMap(({ builtins, methods }) => [
    ...builtins,
    ...methods,
  ]);
  const words = new Set([...wordsOf(known), ...libraries]);
  const isReported = ({ level, use }: NameFault): boolean => level !== 'slip' || isMisspelt(use.name, words);
  const unexplained = faults.filter((fault) => !isReported(fault));
  // A doubt is not worth another search where the change is refused anyway.
  if (unexplained.length > 0 && faults.every(({ level }) => level !== 'finding'))
    for (const word of wordsOf(await loadSimilar(codebase, unexplained))) words.add(word);

  const isSendable = (path: string): boolean => known.every((file) => file.path !== path || file.sendable);
  const report = (some: readonly NameFault[]): GateAnnotation[] =>
    withoutRepeats(some.map((fault) => annotateFault(fault, { words, isSendable })));
  return {
    findings: report(faults.filter(({ level }) => level === 'finding')),
    doubts: report(faults.filter((fault) => fault.level !== 'finding' && isReported(fault))),
  };
};
