// Finds the uses that a change breaks, in the files that it changes and in the rest of the repository.
import type { FileDiff } from '../../core/evaluate/gate';
import { hasGeneratedName } from '../../core/locate/roles';
import { familyOf } from '../../core/names/dialects';
import type { NameFault, ResolverPair } from '../../core/names/fault';
import { judgeSuspect } from '../../core/names/judge';
import { byNearness } from '../../core/names/project';
import {
  listAlterations,
  moduleWord,
  suspectsInChanged,
  suspectsInUnchanged,
  type Alteration,
} from '../../core/names/suspects';
import type { Loader } from './loader';

/** Of the other files that hold an altered name, this many are looked at. */
const MOST_USERS_OF_A_NAME = 10;

function listUsers({ after, changed }: ResolverPair, { word, path }: Alteration): string[] {
  const holders = after.project
    .holders(word ?? '')
    .filter((one) => !changed.includes(one) && !hasGeneratedName(one) && familyOf(one) === familyOf(path));
  if (holders.length <= MOST_USERS_OF_A_NAME) return holders;
  // A file that names the module is the likeliest to mean this definition.
  const importers = new Set(after.project.holders(moduleWord(path)));
  return byNearness(holders, path)
    .sort((a, b) => Number(importers.has(b)) - Number(importers.has(a)))
    .slice(0, MOST_USERS_OF_A_NAME);
}

export async function findFaults(
  loader: Loader,
  sides: ResolverPair,
  diffs: readonly FileDiff[],
): Promise<NameFault[]> {
  const parsed = await loader.settle(diffs, ({ path }) =>
    [sides.before, sides.after].map(({ project }) => project.facts([path])[0]),
  );
  const alterations = [...parsed].flatMap(([diff, [before, after]]) =>
    after || diff.after === undefined ? listAlterations(before, after) : [],
  );
  const byName = new Map<string, Alteration[]>();
  for (const one of alterations) if (!byName.get(one.name)?.push(one)) byName.set(one.name, [one]);
  const suspects = [...parsed].flatMap(([diff, [before, after]]) =>
    after ? suspectsInChanged(diff, before, after, byName) : [],
  );

  // Both kinds of rule run together, so that one search serves them all.
  const shared = [
    ...new Map(alterations.filter(({ word }) => word).map((one) => [`${one.word} ${one.path}`, one])).values(),
  ];
  const faults: (NameFault | undefined)[] = [];
  const users = new Set<string>();
  await loader.settle(
    [
      ...suspects.map((suspect) => () => faults.push(judgeSuspect(sides, suspect))),
      ...shared.map((one) => () => sides.after.project.holders(moduleWord(one.path))),
      ...shared.map((one) => () => listUsers(sides, one).forEach((path) => users.add(path))),
    ],
    (rule) => rule(),
  );
  const further = await loader.settle([...users], (path) =>
    sides.after.project.facts([path]).flatMap((facts) => suspectsInUnchanged(facts, byName)),
  );
  const judged = await loader.settle([...further.values()].flat(), (suspect) => judgeSuspect(sides, suspect));
  return [...faults, ...judged.values()].filter((fault) => fault !== undefined);
}
