import { indentOf } from '../../reply/text';
import { substanceOf, type Comparison, type Respelling, type Side } from './comparison';

/** Lines that were shifted or aligned to go with a change: those that touch it, through others of their kind. */
export function followers(file: Comparison): Set<number> {
  const { before, after, respellings } = file;
  const usesTabs = (line = ''): boolean | undefined => (indentOf(line) === '' ? undefined : line.startsWith('\t'));
  const mayFollow = ({ kind, old, fresh }: Respelling): boolean => {
    const [was = '', is = ''] = [before.lines[old], after.lines[fresh]];
    if (kind === 'spacing') return /\S(?: {2,}|\t)\S|[-|] +\|/.test(was + is) && was.trim() !== is.trim();
    return kind === 'indentation' && (usesTabs(was) ?? usesTabs(is)) === (usesTabs(is) ?? usesTabs(was));
  };
  const movable = new Map(respellings.filter(mayFollow).map((line) => [line.fresh, line.kind]));
  const found = new Set<number>();
  const isPassable = (at: number): boolean =>
    at in after.lines && (!/[\p{L}\p{N}]/u.test(after.essences[at] ?? '') || after.isComment[at] === true);
  for (const { fresh } of substanceOf(file)) {
    for (const [from, step] of [
      [fresh.start - 1, -1],
      [fresh.end, 1],
    ] as const) {
      for (let at = from; !found.has(at) && (movable.has(at) || isPassable(at)); at += step)
        if (movable.has(at)) found.add(at);
    }
  }
  return found;
}

/**
 * Shifted lines that only continue an unchanged one, inside a docstring or a bracket. Their indentation means nothing to
 * the code, so no change needs it, and putting it back is always safe.
 */
export function hangers({ before, after, respellings }: Comparison): Set<number> {
  const found = new Set<number>();
  const above = ({ essences }: Side, at: number): number => {
    while (essences[--at] === '');
    return at;
  };
  for (const { kind, old, fresh } of respellings) {
    const [oldAbove, freshAbove] = [above(before, old), above(after, fresh)];
    const line = before.lines[oldAbove] ?? '';
    const continues = before.isComment[oldAbove]
      ? before.outline?.comments.some(([first, last]) => first <= oldAbove + 1 && old < last)
      : /[,([]\s*$/.test(line);
    const isSettled = found.has(freshAbove) || line === after.lines[freshAbove];
    if (kind === 'indentation' && before.outline && continues && isSettled) found.add(fresh);
  }
  return found;
}
