// Knows proposals among branches, by their trailers and notes.
import { hasFailed, type Report } from '../evaluate/report';
import { AgentError } from '../errors';
import { parseMessage, shortLine, stampOf } from './message';
import { byPath } from '../text/paths';

export type Status = 'ready' | 'passed' | 'failed' | 'error' | 'merged';

export interface BranchTip {
  ref: string;
  commit: string;
  /** The commit date, in seconds. */
  date: number;
  authorDate: number;
  /** The first; empty for a root commit. */
  parent: string;
  message: string;
  /** Some worktree has it checked out, or is rebasing or bisecting it. */
  checkedOut: boolean;
}

/** What stays local, in `branch.NAME.*`. A result is `STATUS COMMIT`, and lapses when the branch moves. */
export interface BranchNotes {
  description?: string;
  result?: string;
}

export interface Proposal {
  /** `NAME`, or `REMOTE/NAME`. */
  branch: string;
  /** Without the remote. */
  ownName: string;
  remote: boolean;
  checkedOut: boolean;
  commit: string;
  base: string;
  parent: string;
  /** It was committed later than it was written, as after an amend. */
  recommitted: boolean;
  description: string;
  status: Status;
  model: string;
  stamp: string;
  job?: string;
}

const MARKS = { error: '[ERROR]: ', failed: '[FAIL]: ', passed: '', ready: '' };

export type Verdict = keyof typeof MARKS;

export const verdictOf = (report: Report): Exclude<Verdict, 'error'> =>
  hasFailed(report) ? 'failed' : report.check ? 'passed' : 'ready';

/** JSON keeps the word `ready`, which to a reader would promise too much. */
export const statusLabel = (status: Status): string => (status === 'ready' ? 'unchecked' : status);

const RECORDED = ['error', 'failed', 'passed'] as const;

export const notesFor = (verdict: Verdict, commit: string, message: string): BranchNotes => ({
  result: verdict === 'ready' ? undefined : `${verdict} ${commit}`,
  description: MARKS[verdict] + shortLine(message),
});

export const unmarked = ({ status, description }: Proposal): string =>
  status === 'failed' && description.startsWith(MARKS.failed) ? description.slice(MARKS.failed.length) : description;

const STAMP = /(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-\d{9}$/;

export const dateOf = ({ stamp }: Proposal): number => Date.parse(stamp.replace(STAMP, '$1-$2-$3T$4:$5:$6Z'));

function proposalAt(tip: BranchTip, notes: ReadonlyMap<string, BranchNotes>): Proposal | undefined {
  const { ref, commit, parent, checkedOut } = tip;
  const remote = ref.startsWith('refs/remotes/');
  const branch = ref.replace(/^refs\/(heads|remotes)\//, '');
  const ownName = remote ? branch.slice(branch.indexOf('/') + 1) : branch;
  const { description, result } = notes.get(branch) ?? {};
  const status = (result && RECORDED.find((verdict) => result === `${verdict} ${commit}`)) || 'ready';
  const made =
    status === 'error'
      ? { branch: ownName, base: commit, model: '', time: branch, subject: MARKS.error, job: undefined }
      : parseMessage(tip.message);
  if (made?.branch !== ownName) return undefined;
  const stamp = STAMP.exec(made.time)?.[0] ?? `${stampOf(new Date(tip.date * 1000))}000000`;
  const { base, model, job } = made;
  const line = description ? description.trim().split('\n', 1).join('') : shortLine(made.subject);
  const history = { parent, recommitted: tip.date !== tip.authorDate };
  return {
    branch,
    ownName,
    remote,
    checkedOut,
    commit,
    base,
    description: line,
    status,
    model,
    stamp,
    job,
    ...history,
  };
}

/** Oldest first. A remote copy of a local proposal is left out unless `copies`. */
export function proposalsAmong(
  tips: readonly BranchTip[],
  notes: ReadonlyMap<string, BranchNotes>,
  copies = false,
): Proposal[] {
  const all = tips.flatMap((tip) => proposalAt(tip, notes) ?? []);
  const local = new Set(all.filter(({ remote }) => !remote).map(({ commit, ownName }) => commit + ownName));
  return all
    .filter(({ remote, commit, ownName }) => copies || !remote || !local.has(commit + ownName))
    .sort((a, b) => byPath(a.stamp, b.stamp));
}

const SEE_REPO = 'git agent repo lists the proposals';

/** By its full name, or by its own name where only one remote has it. */
export function named(proposals: readonly Proposal[], tips: readonly BranchTip[], typed: string): Proposal {
  const name = typed.replace(/^refs\/(heads|remotes)\//, '');
  const exact = proposals.find(({ branch }) => branch === name);
  if (exact) return exact;
  if (tips.some(({ ref }) => ref === `refs/heads/${name}` || ref === `refs/remotes/${name}`)) {
    throw new AgentError('usage', `${name} is not a proposal: its last commit was not made for it by git agent`, [
      SEE_REPO,
    ]);
  }
  const [first, ...others] = proposals.filter(({ ownName }) => ownName === name);
  if (!first) throw new AgentError('usage', `there is no proposal '${name}'`, [SEE_REPO]);
  const rival = others.find(({ commit }) => commit !== first.commit);
  if (rival) throw new AgentError('usage', `${name} is ambiguous: say ${first.branch} or ${rival.branch}`);
  return first;
}

export function newestGood(proposals: readonly Proposal[]): Proposal {
  const found = proposals.findLast(({ status }) => status !== 'error' && status !== 'failed');
  if (found) return found;
  throw proposals.length === 0
    ? new AgentError('nothing', 'there is no proposal', ['make one with git agent run, or with send and atom'])
    : new AgentError('nothing', 'every proposal was refused or failed its check', [
        'to use a failed one, name it; git agent repo --long lists them',
      ]);
}
