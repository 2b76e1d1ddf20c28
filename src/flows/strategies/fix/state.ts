// The state of one search for a fix: the change that is built on, and the candidates that have passed.
import type { CheckResult } from '../../../core/check/result';
import { isAccepted, isPublishable, type Evaluated, type Refused } from '../../../core/evaluate/select';
import { faultCount, isProgress } from '../../../core/fix/progress';
import { accumulate, filesByPath } from '../../../core/task/changes';
import type { ShownFile } from '../../../core/task/files';
import type { Candidate } from '../../../core/task/task';
import { followParts, joinParts } from '../../../core/view/extent';
import type { Evaluate } from '../../evaluate/evaluate';
import type { CandidateRunner } from './runner';

/** What a step of the search starts from: the user's files, or a change to them that has mended a part. */
export interface Footing {
  failure: CheckResult;
  progress?: Evaluated;
}

/** A file of the working tree as it is on this footing. */
export function onFooting({ progress }: Footing, file: ShownFile): ShownFile {
  const after = progress?.candidate.changes.find(({ path }) => path === file.path)?.after;
  return after ? followParts(file, after.text, true) : file;
}

/** A step from this footing, as one change to the user's files. */
export function combineSteps({ progress }: Footing, step: Candidate): Candidate {
  if (!progress) return step;
  const earlier = progress.candidate;
  const files = filesByPath(earlier.view.files);
  const changed = filesByPath(earlier.changes);
  for (const file of step.view.files) {
    const original = files.get(file.path);
    if (original) files.set(file.path, joinParts(original, followParts(file, original.text, true)));
    else if (!changed.has(file.path)) files.set(file.path, file);
  }
  const view = { ...step.view, files: [...files.values()] };
  const edits = step.changes.map(({ path, after }) => ({ path, text: after?.text ?? null, mode: after?.mode }));
  return {
    ...step,
    view,
    changes: accumulate(view.files, earlier.changes, edits),
    author: [...new Set([...earlier.author.split(', '), step.author])].join(', '),
    caveats: [...new Set([...earlier.caveats, ...step.caveats])],
    doubts: [...(earlier.doubts ?? []), ...(step.doubts ?? [])],
    origins: [...(earlier.origins ?? []), ...(step.origins ?? [])],
    // What a model wrote is never spared a gate.
    skipGate: earlier.skipGate && step.skipGate,
  };
}

export class FixSearch {
  readonly passing: Evaluated[] = [];
  /** The furthest that templates alone have got. The model never builds on it, since it may be chance. */
  templateProgress?: Evaluated;

  constructor(
    readonly runner: CandidateRunner,
    readonly evaluate: Evaluate,
  ) {}

  get isOver(): boolean {
    return this.passing.length > 0 || this.runner.secondsLeft === 0;
  }

  async judge(footing: Footing, step: Candidate, failure = footing.failure): Promise<Evaluated | Refused> {
    const outcome = await this.evaluate(combineSteps(footing, step), failure);
    if (outcome.kind === 'evaluated' && isAccepted(outcome) && outcome.candidate.changes.length > 0)
      this.passing.push(outcome);
    return outcome;
  }

  /** The footing that a failed candidate gives, if it mends some of the failure and breaks nothing. */
  async advance({ failure }: Footing, outcome: Evaluated | Refused): Promise<Footing | undefined> {
    if (!isPublishable(outcome) || !outcome.check || outcome.check.passed) return undefined;
    const isPromising = outcome.check.narrowed && faultCount(outcome.check) < faultCount(failure);
    const check = isPromising ? await this.runner.checkWhole(outcome.candidate.changes) : outcome.check;
    return isProgress(failure, check) ? { failure: check, progress: outcome } : undefined;
  }
}
