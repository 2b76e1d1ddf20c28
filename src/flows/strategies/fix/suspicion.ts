// Locates the fault of a failed check: what to show the model, in turn, and which lines to try templates on.
import { describeCheck } from '../../../core/check/output';
import { failedTests } from '../../../core/check/result';
import { rankExcerpts, scoreLines, type SuspectExcerpt } from '../../../core/fix/excerpts';
import { workList } from '../../../core/fix/progress';
import { isCheckConfiguration, isTestFile } from '../../../core/locate/roles';
import { pathsOf } from '../../../core/task/changes';
import type { ShownFile } from '../../../core/task/files';
import { contains } from '../../../core/text/lines';
import { shownText } from '../../../core/view/extent';
import type { LookUp } from '../../generate/dialogue';
import { withContext } from '../../view/gather';
import { batchErrors, batchExcerpts, type Batch } from './batches';
import type { FixContext, LocateFx } from './context';
import type { ListedError } from './errors';
import { findByWords, gatherEvidence, loadWritable, measureCoverage } from './evidence';
import type { Footing } from './state';

export interface Suspicion {
  /** The likeliest first. */
  batches: Batch[];
  /**
   * The files that may be changed without a model, each with a score for its lines. None unless the check ran the code:
   * to undo a line or to flip its operator may silence a linter, but is never right by that.
   */
  files: { file: ShownFile; lines: Map<number, number> }[];
  /** The suspect places, the likeliest first. */
  excerpts: SuspectExcerpt[];
  /** A linter's or compiler's errors, where they may be mended. */
  errors: ListedError[];
  /** The failing test, and what the user gave as context. */
  readOnly: ShownFile[];
  lookUp: LookUp;
}

const SHORTEST_EXCERPT = 700;

export async function locateFault(fx: LocateFx, context: FixContext, footing: Footing): Promise<Suspicion> {
  const { mayWrite, chars, advice, command } = context;
  const { failure } = footing;
  const { files: shown, lookUp, error } = await findByWords(fx, context, footing);
  const [found, readOnly] = [shown.filter((file) => !file.readOnly), shown.filter((file) => file.readOnly)];
  const output = describeCheck(failure);
  const byWords: Batch[] = found.length > 0 ? [{ files: shown, output, places: [] }] : [];
  const completed = (batches: readonly Batch[], others: readonly ShownFile[]): Batch[] =>
    batches.map((batch) => {
      const named = found.filter(({ path }) => context.named.has(path) && !pathsOf(batch.files).includes(path));
      return { ...batch, files: withContext([...others, ...named], batch.files) };
    });

  const errors = workList(failure);
  const listed = errors.filter(({ path }) => mayWrite(path));
  if (listed.length > 0) {
    const files = await loadWritable(fx, context, footing, pathsOf(listed));
    const batches = await batchErrors(fx, files, listed, chars, output);
    const open = listed.flatMap((error) =>
      files.filter(({ path, ranges }) => path === error.path && !ranges).map((file) => ({ error, file })),
    );
    return {
      batches: [...completed(batches, context.contextFiles), ...byWords],
      files: [],
      excerpts: [],
      errors: open,
      readOnly,
      lookUp,
    };
  }

  const coverage = await measureCoverage(fx, context, footing, shown);
  if (error && coverage.size === 0) throw error;
  const evidence = await gatherEvidence(fx, context, footing, { found, coverage });
  // The parameters of a case are data.
  const title = [advice.instruction, ...failedTests(failure).map(({ name }) => name.replace(/\[.*/s, ''))].join('\n');
  const words = { title, text: [output, ...readOnly.map(shownText)].join('\n') };
  const excerpts = rankExcerpts(evidence, words, Math.max(chars / 8, SHORTEST_EXCERPT));
  const writable = evidence.flatMap(({ file }) => (mayWrite(file.path) ? file : []));
  const byCoverage = coverage.size > 0 ? completed(batchExcerpts(writable, excerpts, chars, output), readOnly) : [];
  // The user's advice may name the place, and an ample model may as well see all that the words find.
  const [first = { files: [], output, places: [] }, ...later] = byCoverage;
  const needsWords = found.length > 0 && (byCoverage.length === 0 || context.isAmple || advice.instruction !== '');
  const batches = needsWords ? [{ ...first, output, files: withContext(first.files, shown) }, ...later] : byCoverage;

  const ranCode =
    coverage.size > 0 || !!failure.tests?.failed || (errors.length === 0 && !!failure.diagnostics?.length);
  // Where the fault may lie in a file that cannot be written, a template could only make up for it.
  const files = (ranCode && error?.kind !== 'policy' ? evidence : [])
    .filter(({ path }) => !isTestFile(path) && !isCheckConfiguration(path, command))
    .map((own) => {
      const isOpen = ([line]: [number, number]): boolean =>
        own.file.ranges?.some((range) => contains(range, [line, line])) ?? true;
      return { file: own.file, lines: new Map([...scoreLines(own, excerpts)].filter(isOpen)) };
    });
  return { batches, files, excerpts, errors: [], readOnly, lookUp };
}
