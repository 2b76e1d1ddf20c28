// Writes a proposal: its commits, its report and its branch.
import { AgentError } from '../../core/errors';
import type { Report } from '../../core/evaluate/report';
import { newStamp, withTrailers } from '../../core/proposal/message';
import { notesFor, verdictOf } from '../../core/proposal/proposal';
import type { Recipe } from '../../core/task/recipe';
import type { Settings } from '../../core/settings';
import type { Range, TreeChange } from '../../core/merge/tree';
import type { Can } from '../../effects';
import type { CommitPlan } from '../../effects/write';

export const defaultBranch = ({ branchPrefix }: Settings): string => branchPrefix + newStamp();

/** Finds a missing identity or an unusable name before any work is done. */
export async function claimBranch({ save }: Can<'save'>, branch: string): Promise<void> {
  if (await save.prepare(branch))
    throw new AgentError('usage', `the branch ${branch} exists`, ['choose another name with --branch']);
}

/** One commit of a proposal. */
export interface CommitDraft {
  /** The commit message, without our trailers. */
  prose: string;
  model: string;
  recipe?: Recipe;
  changes: readonly TreeChange[];
}

export interface Publication {
  branch: string;
  /** What the change is measured from. */
  base: string;
  /** The commit that the drafts go on, where that is not the base, as in a follow-up. */
  parent?: string;
  drafts: Iterable<CommitDraft> | AsyncIterable<CommitDraft>;
  /** Its first line describes the branch. */
  description: string;
  report: Report;
  /** It carries on a change that failed its check, and no check has run since. */
  stillFailed?: boolean;
  job?: string;
  /** Where the branch points now, for a job that resumes its own. */
  replacing?: string;
  /** Runs when the commits exist and the branch does not yet, so that a caller can find them again after a crash. */
  onCommitted?: (commit: string) => Promise<void>;
}

/** The one place that writes a proposal's branch. */
export async function publish({ save }: Can<'save'>, publication: Publication): Promise<Range> {
  const { branch, base, parent = base, job, report, stillFailed } = publication;
  const time = newStamp();
  async function* plans(): AsyncGenerator<CommitPlan> {
    for await (const { prose, model, recipe, changes } of publication.drafts)
      yield { message: withTrailers(prose, { model, base, branch, time, job, recipe }), changes };
  }
  const commit = await save.commits(parent, plans(), 'proposal');
  await publication.onCommitted?.(commit);
  save.keepReport(commit, report);
  await save.point(branch, commit, publication.replacing);
  await save.annotate(branch, notesFor(stillFailed ? 'failed' : verdictOf(report), commit, publication.description));
  return { base, commit };
}

/** Leaves the `[ERROR]` branch of a refused reply. Its note comes first, since without one nobody would know it as ours. */
export async function markRefusal(
  { read, save }: Can<'read' | 'save'>,
  settings: Settings,
  message: string,
): Promise<string | undefined> {
  const branch = defaultBranch(settings);
  if (!read.head || !(await save.annotate(branch, notesFor('error', read.head, message)))) return undefined;
  await save.point(branch, read.head);
  return branch;
}
