// Finds what a result breaks besides its task.
import { join } from 'node:path';
import { createSyntax } from '../src/adapters/syntax';
import { differences } from '../src/core/text/differences';
import { splitLines } from '../src/core/text/lines';
import { definitionAround } from '../src/core/syntax/definitions';
import type { Changes } from './task';

export const syntax = createSyntax((file) => join(__dirname, '..', 'node_modules', file));

type Read = (path: string) => Promise<string | undefined>;

/** The definitions, as `path::name`, in which old lines were changed or lost. New lines harm no old code by themselves. */
async function touched(changes: Changes, before: Read, alsoAdded: boolean): Promise<string[]> {
  const names: string[] = [];
  for (const [path, text] of Object.entries(changes)) {
    const old = (await before(path)) ?? '';
    const [lines, outline] = [splitLines(old), await syntax.outline(path, old)];
    for (const { old: span } of differences(lines, splitLines(text ?? ''))) {
      const numbers = lines.slice(span.start, span.end).flatMap((line, at) => (line.trim() ? span.start + at + 1 : []));
      for (const line of alsoAdded ? [...numbers, span.start + 1] : numbers)
        names.push(`${path}::${(outline && definitionAround(outline, line)?.name) ?? ''}`);
    }
  }
  return [...new Set(names)];
}

/** What a result breaks besides its task: files that no longer parse, and definitions that the reference leaves alone. */
export async function damageOf(changes: Changes, reference: Changes, before: Read): Promise<string[]> {
  const own = await touched(reference, before, true);
  const damage = (await touched(changes, before, false)).filter(
    (name) => !own.some((task) => name === task || name.startsWith(`${task}.`)),
  );
  for (const [path, text] of Object.entries(changes))
    if (text !== null && (await syntax.faults(path, text, await before(path)))?.length)
      damage.push(`${path} does not parse`);
  return damage;
}
