// The effects that read and write what git agent stores, and the user's input.
import type { JobEvent, JobPlan, JobProgress } from '../core/session/job';
import type { Templates } from '../core/generate/prompt';
import type { Named } from '../core/generate/tags';
import type { Session } from '../core/session/session';
import type { Content } from '../core/task/files';

export interface State {
  load(): Promise<Session>;
  /** Runs `step` under the session's lock; each `write` replaces the file. */
  locked<T>(step: (session: Session, write: (next: Session) => Promise<void>) => Promise<T>): Promise<T>;
  update(change: (session: Session) => Session): Promise<Session>;
  reset(): Promise<void>;
}

export interface Replies {
  /** Stores a raw reply and gives its file; where that fails, it shows the reply on stderr instead. */
  keep(text: string): Promise<string | undefined>;
  /** These three keep a reply under its prompt, from one run of a command to the next. */
  remember(prompt: string, reply: { text: string; model: string }): void;
  recall(prompt: string): { text: string; model: string } | undefined;
  forget(prompt: string): void;
}

export interface Input {
  /** A file as typed, or stdin for `-`. */
  text(source: string): Promise<string>;
  /** As `text`, for a program's output, which may be UTF-16 with a BOM. Invalid bytes are replaced. */
  log(source: string): Promise<string>;
  /** As `text`, up to a reply's size limit. */
  reply(source: string): Promise<string>;
  /** As `log`, but a file must be one that may be sent. */
  attachment(source: string): Promise<Named>;
}

export interface Template {
  load(): Promise<Templates>;
  /** A file of project rules. Unless it is `required`, one that is missing or may not be sent gives undefined. */
  rules(path: string, required: boolean): Promise<Named | undefined>;
  /** The system text of a request that is not for a change. */
  builtIn(
    name: 'ask' | 'describe' | 'review' | 'message' | 'resolve' | 'operation' | 'body' | 'statement',
  ): Promise<string>;
}

/** One `each` job's progress, locked while it is open. */
export interface JobLog {
  /** What an earlier run left. */
  readonly earlier: (JobProgress & { plan: JobPlan }) | undefined;
  /** Starts afresh, and keeps the plan's base from garbage collection. */
  begin(plan: JobPlan): Promise<void>;
  record(event: JobEvent): Promise<void>;
  /** The recorded new content of a changed file; null if it was deleted. */
  resultOf(path: string): Promise<Content | null>;
  close(finished: boolean): Promise<void>;
}

export interface Journal {
  digest(text: string): string;
  open(branch: string, job: string): Promise<JobLog>;
  /** Drops the progress of the jobs on these branches, but not of one that is running. */
  forget(branches: readonly string[] | 'all'): Promise<void>;
}
