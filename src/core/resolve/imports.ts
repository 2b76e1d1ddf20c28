// Joins the imports that both sides have added, as lines or as names on one line.
import type { ConflictLines, ConflictSides } from './markers';
import { mapSides, type Join } from './weave';
import { sameLines } from '../reply/text';

const sorted = (items: ConflictLines): ConflictLines =>
  items.toSorted((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
const isSorted = (items: ConflictLines): boolean => sameLines(items, sorted(items));

/** In alphabetical order where both sides keep to that among the imports `above` and `below`, and there are any. */
export const joinImports =
  (above: ConflictLines, below: ConflictLines): Join =>
  (ours, theirs) => {
    const all = [...new Set([...ours, ...theirs])];
    const keepsOrder = [ours, theirs].every((side) => isSorted([...above, ...side, ...below]));
    return keepsOrder && above.length + below.length > 0 ? sorted(all) : all;
  };

const NAME_LIST = /^([^{]*\{ *|\s*from \S+ import \(?)([\w$][\w$ ,]*?)(,? *[})].*|)$/;

/** For one statement, such as `from a import b` or `import { b } from 'a'`, in which only the names differ. */
export function mergeImportedNames(sides: ConflictSides): ConflictLines | undefined {
  const { ours, base, theirs } = mapSides(sides, ([line = '', other]) => {
    const [, head, list, tail] = (other === undefined && NAME_LIST.exec(line)) || [];
    return { head, tail, names: list?.split(/, */) ?? [] };
  });
  if (!base.head || [ours, theirs].some(({ head, tail }) => head !== base.head || tail !== base.tail)) return undefined;
  const isInBoth = (name: string): boolean => ours.names.includes(name) && theirs.names.includes(name);
  const names = [...new Set([...ours.names, ...theirs.names])].filter(
    (name) => isInBoth(name) || !base.names.includes(name),
  );
  const bound = new Set(names.map((name) => name.split(' ').at(-1)));
  // Where both have replaced one name, they disagree.
  const isContested = base.names.some((name) => !ours.names.includes(name) && !theirs.names.includes(name));
  if (isContested || names.length === 0 || bound.size < names.length) return undefined;
  return [base.head + (isSorted(ours.names) && isSorted(theirs.names) ? sorted(names) : names).join(', ') + base.tail];
}

const MODULE_PART = /(["']).*?\1|<.*?>|\bfrom\b.*?(?=\bimport\b|$)|=.*|\b(?:import|include|require\w*)\b/g;

/** The names that a line of an import brings into scope. */
export const namesBoundBy = (line: string): string[] =>
  line
    .replace(MODULE_PART, '')
    .split(',')
    .flatMap((item) => /[\w$]+(?=[^\w$*]*$)/.exec(item)?.[0] ?? []);
