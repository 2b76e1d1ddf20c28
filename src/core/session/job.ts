// The progress file of an `each` job.
import * as z from 'zod/mini';
import { AgentError } from '../errors';
import { content, lineRanges, objectId, shownFile, storedVersion } from './schemas';

/** The first line of a job's progress file: all that a resumed run must see as the first one did. */
export const jobPlan = z.object({
  version: storedVersion,
  base: objectId,
  paths: z.array(z.string()),
  context: z.array(shownFile),
  /** For the files of which only parts are wanted. */
  parts: z.optional(z.array(z.object({ path: z.string(), ranges: lineRanges }))),
  /** Under --parts, the size of a piece. A resumed job must cut its files alike. */
  pieceChars: z.optional(z.int()),
});

const path = z.string();

/** Each later line. */
export const jobEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('reply'),
    path,
    piece: z.optional(z.int()),
    text: z.string(),
    model: z.string(),
    cutOff: z.boolean(),
  }),
  z.object({
    type: z.literal('changed'),
    path,
    model: z.string(),
    after: z.nullable(content),
    caveats: z.optional(z.array(z.string())),
  }),
  /** Some of a file's pieces failed. The others land, and their replies are kept for the next run. */
  z.object({
    type: z.literal('partly'),
    path,
    model: z.string(),
    after: z.nullable(content),
    failed: z.array(z.int()),
  }),
  z.object({ type: z.literal('unchanged'), path }),
  z.object({ type: z.literal('failed'), path }),
  /** Written before the branch moves, and `landed` after. */
  z.object({ type: z.literal('tip'), commit: objectId }),
  z.object({ type: z.literal('landed') }),
]);

export type JobPlan = z.infer<typeof jobPlan>;
export type JobEvent = z.infer<typeof jobEvent>;
export type StoredReply = Extract<JobEvent, { type: 'reply' }>;

export interface JobProgress {
  /** The model behind each changed file. */
  changed: Map<string, string>;
  /** What the model said beside its change to a file. */
  caveats: Map<string, string[]>;
  unchanged: Set<string>;
  /** Replies to files that are not done yet. */
  pending: Map<string, StoredReply[]>;
  tips: Set<string>;
  landed: boolean;
}

export const noProgress = (): JobProgress => ({
  changed: new Map(),
  caveats: new Map(),
  unchanged: new Set(),
  pending: new Map(),
  tips: new Set(),
  landed: false,
});

export function advance(progress: JobProgress, event: JobEvent): void {
  if (event.type === 'tip') progress.tips.add(event.commit);
  else if (event.type === 'landed') progress.landed = true;
  else if (event.type === 'reply')
    progress.pending.set(event.path, [...(progress.pending.get(event.path) ?? []), event]);
  else if (event.type === 'partly')
    progress.pending.set(
      event.path,
      (progress.pending.get(event.path) ?? []).filter(({ piece = -1 }) => !event.failed.includes(piece)),
    );
  else progress.pending.delete(event.path);
  if (event.type === 'failed' || event.type === 'unchanged') progress.changed.delete(event.path);
  if (event.type === 'changed' || event.type === 'partly') progress.changed.set(event.path, event.model);
  if (event.type === 'changed' && event.caveats?.length) progress.caveats.set(event.path, event.caveats);
  if (event.type === 'unchanged') progress.unchanged.add(event.path);
}

export interface Shard {
  index: number;
  count: number;
}

export function parseShard(text = '1/1'): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count)
    throw new AgentError('usage', `--shard must be I/N with I from 1 to N, not '${text}'`);
  return { index, count };
}
