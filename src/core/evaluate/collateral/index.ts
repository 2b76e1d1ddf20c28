import { filesByPath } from '../../task/changes';
import type { Problem } from '../../reply/result';
import { Intent } from '../../intent';
import { showPath } from '../../text/quoting';
import type { Change } from '../../task/files';
import type { ShownFile } from '../../task/files';
import { linesNamed, quoted } from '../quote';
import type { Comparison } from './comparison';
import { Concern } from './concern';
import { doublesIn } from './doubles';
import { lossesIn } from './loss';
import { mendedText, mendsFor, type Mend } from './mending';
import { twinsIn } from './twins';

export interface Collateral {
  problems: Problem[];
  /** The change, with what is certain put right. */
  changes: Change[];
  /** For each mended file, what to tell the user, and what to tell the model if the mend does not hold. */
  mended: { note: string; problem: Problem }[];
}

const WHAT = {
  respelt: 'respelt',
  comment: 'dropped comments in',
  blank: 'changed the blank lines at',
  code: 'changed code at',
};
const MOST_NAMED = 5;

function report({ path, before }: Comparison, mends: readonly Mend[]): Collateral['mended'][number] {
  const deeds = Object.entries(WHAT).flatMap(([what, deed]) => {
    const own = mends.filter((mend) => mend.what === what).map(({ old }) => linesNamed(old).replace(/^\w+ /, ''));
    const more = own.length > MOST_NAMED ? ` and ${own.length - MOST_NAMED} more` : '';
    return own.length > 0 ? `${deed} line ${own.slice(0, MOST_NAMED).join(', ')}${more}` : [];
  });
  const first = quoted(before.lines[mends[0]?.old.start ?? 0] ?? '');
  return {
    note: `${showPath(path)}: restored what the instruction does not concern; the reply ${deeds.join('; ')} (--no-gates keeps that)`,
    problem: {
      path,
      reason: `it alters lines that the instruction does not concern, such as ${first}; keep those exactly`,
    },
  };
}

/** Judges what a change drops, respells or doubles. Without an instruction, nothing can be called unasked. */
export function judgeCollateral(
  {
    instruction,
    evidence,
    files,
    changes,
  }: { instruction: string; evidence?: string; files: readonly ShownFile[]; changes: readonly Change[] },
  comparisons: readonly Comparison[],
): Collateral {
  const intent = new Intent(instruction, evidence);
  const problems = [...twinsIn(comparisons, files, intent), ...comparisons.flatMap((file) => doublesIn(file, intent))];
  const [result, known] = [filesByPath(changes), filesByPath(files)];
  const mended: Collateral['mended'] = [];
  if (instruction === '') return { problems, changes: [...changes], mended };

  const concern = new Concern(intent, comparisons);
  problems.push(...lossesIn(concern));
  for (const file of comparisons.filter(({ exists }) => exists.before && exists.after)) {
    const { path } = file;
    const found = mendsFor(concern, file);
    const mode = result.get(path)?.after?.mode;
    problems.push(...found.problems);
    if (found.mends.length === 0 || !mode) continue;
    const text = mendedText(file, found.mends);
    if (text === file.before.text && mode === known.get(path)?.mode) result.delete(path);
    else result.set(path, { path, after: { text, mode } });
    mended.push(report(file, found.mends));
  }
  return { problems, changes: [...result.values()], mended };
}
