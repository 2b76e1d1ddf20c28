// Finds top-level definitions that got a new name which nobody asked for. Code outside the repository may use the old one.
import { ownName } from '../../syntax/definitions';
import { spellsOut } from '../instruction/mentions';
import type { Comparison } from './comparison';
import type { Judged } from './judged';

export function findUnaskedRenames({ path, before, after }: Comparison, instruction: string): Judged[] {
  const [older, newer] = [before, after].map(
    ({ outline }) => outline?.definitions.filter((one) => !one.secondary) ?? [],
  );
  const lacking = (some: typeof older, others: typeof older): NonNullable<typeof older> =>
    some?.filter(({ name }) => !others?.some((other) => other.name === name)) ?? [];
  const [[gone, ...alsoGone], [fresh, ...alsoFresh]] = [lacking(older, newer), lacking(newer, older)];
  if (!gone || !fresh || alsoGone.length + alsoFresh.length > 0) return [];
  if ([gone, fresh].some(({ name }) => spellsOut(instruction, ownName(name)))) return [];
  const message = `${gone.name} is now called ${fresh.name}, and the instruction mentions neither`;
  return [{ path, line: fresh.line, message, isCertain: false }];
}
