// Makes a candidate of the resolutions, and has the gates, the formatter and the check judge it.
//
// A file with markers is no yardstick, so the gates judge each finished file as a change to our committed version.
// The proposal itself is the change to the marked files, which `take` can apply, and that is formatted and checked.
import { INTENT_GATES } from '../../core/evaluate/gate';
import { EMPTY_REPORT, type Report } from '../../core/evaluate/report';
import type { Evaluated } from '../../core/evaluate/select';
import { policyError } from '../../core/policy/scope';
import { writeResolutions } from '../../core/resolve/conflict';
import { listDropped, listLeft, resolutionsOf, withdraw, type Decided } from '../../core/resolve/decisions';
import type { Settings } from '../../core/settings';
import type { ShownFile, View } from '../../core/task/files';
import type { Task } from '../../core/task/task';
import { createEvaluator, createGateEvaluator, type EvaluateFx } from '../evaluate/evaluate';
import { findingsFailure } from '../generate/failures';
import { asChanges } from '../proposal/base';
import type { ConflictedFile } from './conflicted';

export interface Merge {
  /** A commit of the merge as it stands: the index, with the conflicted files from the working tree. */
  snapshot: string;
  decided: Decided<ConflictedFile>[];
  /** The conflicted paths that this run does not work on. */
  others: readonly string[];
}

const asShown = ({ path, mode }: ConflictedFile, text: string): ShownFile => ({
  path,
  mode,
  text,
  readOnly: false,
  dirty: false,
});

const viewOn = (commit: string, head: string | null, files: ShownFile[]): View => ({
  head,
  onto: { commit, base: commit, instructions: [] },
  files,
});

const resolvedFile = (decided: Decided<ConflictedFile>): ShownFile =>
  asShown(decided.file, writeResolutions(decided.file, resolutionsOf(decided)));

/** The gates, on the files that have no marker left. */
async function reviewFinished(
  fx: EvaluateFx,
  settings: Settings,
  { snapshot, decided }: Merge,
  pending: ReadonlySet<string>,
): Promise<Report> {
  const finished = decided.filter(({ file }) => !pending.has(file.path));
  if (finished.length === 0) return EMPTY_REPORT;
  const committed = finished.map(({ file }) => asShown(file, file.committed));
  const evaluate = createGateEvaluator(fx, { instruction: '', isPending: (path) => pending.has(path) }, settings);
  const outcome = await evaluate({
    view: viewOn(snapshot, fx.read.head, committed),
    changes: asChanges(finished.map(resolvedFile)),
    author: '',
    caveats: [],
    // These hold a change to an instruction, whereas a merge brings in all that the other side did.
    skipGate: INTENT_GATES,
  });
  if (outcome.kind === 'refused') throw policyError(outcome.refusals);
  return outcome.report;
}

/** Withdraws from `merge.decided` each resolution that brings a finding. Undefined if none is left. */
export async function judgeResolutions(
  fx: EvaluateFx,
  task: Task,
  settings: Settings,
  merge: Merge,
  author: string,
): Promise<Evaluated | undefined> {
  const unfinished = merge.decided.filter((one) => listLeft(one).length > 0).map(({ file }) => file.path);
  const pending = new Set([...merge.others, ...unfinished]);
  const { findings, doubts } = await reviewFinished(fx, settings, merge, pending);
  const changed = merge.decided.filter((one) => resolutionsOf(one).size > 0);
  if (changed.length === 0) return undefined;
  if (findings.length > 0) {
    const blamed = changed.flatMap((one) => {
      const finding = findings.find(({ path }) => path === one.file.path);
      return finding ? { one, finding } : [];
    });
    if (blamed.length === 0) throw findingsFailure(findings);
    for (const { one, finding } of blamed) withdraw(one, finding);
    return judgeResolutions(fx, task, settings, merge, author);
  }

  // The user's commands would only stumble over the markers that remain.
  const commands = pending.size === 0 ? {} : { check: undefined, formatter: undefined };
  const marked = changed.map(({ file }) => asShown(file, file.text));
  const evaluate = createEvaluator(fx, task, { ...settings, ...commands, gates: false });
  const view = viewOn(merge.snapshot, fx.read.head, marked);
  const outcome = await evaluate({ view, changes: asChanges(changed.map(resolvedFile)), author, caveats: [] });
  if (outcome.kind === 'refused') throw policyError(outcome.refusals);
  const { report } = outcome;
  if (report.findings.length > 0) throw findingsFailure(report.findings);
  return { ...outcome, report: { ...report, doubts: [...changed.flatMap(listDropped), ...doubts, ...report.doubts] } };
}
