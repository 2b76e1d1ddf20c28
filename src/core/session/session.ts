// The session file: the pile, the ruck, and what `tmpl` last showed.
import * as z from 'zod/mini';
import type { Report } from '../evaluate/report';
import type { Change, Parts, View } from '../task/files';
import type { GivenFile } from '../task/recipe';
import { content, FORMAT_VERSION, givenFile, lineRanges, objectId, report, shownFile, storedVersion } from './schemas';

export interface PileEntry {
  path: string;
  readOnly: boolean;
  forced: boolean;
  parts?: Parts;
}

/** The changes that `atom` will commit. */
export interface Ruck {
  instruction: string;
  model: string;
  /** Of the files shown, only those that are dirty or changed. */
  view: View;
  changes: Change[];
  /** All that was shown, for the recipe. */
  given?: GivenFile[];
  report?: Report;
  /** Written before the branch is made, so that `atom` after a crash finds its own work. */
  saved?: { branch: string; commit: string; base: string };
  errorBranch?: string;
}

export interface Session {
  version: typeof FORMAT_VERSION;
  pile: PileEntry[];
  /** What `tmpl` or a `send` with an unusable reply last showed, until the pile changes or a ruck is made. */
  shown: { instruction: string; view: View } | null;
  ruck: Ruck | null;
}

const parts = z.object({ text: z.string(), ranges: lineRanges, readOnlyRanges: z.optional(lineRanges) });
const onto = z.object({ commit: objectId, base: objectId, instructions: z.array(z.string()) });
const view = z.object({ head: z.nullable(objectId), onto: z.optional(onto), files: z.array(shownFile) });

const ruck = z.object({
  instruction: z.string(),
  model: z.string(),
  view,
  changes: z.array(z.object({ path: z.string(), after: z.nullable(content) })),
  given: z.optional(z.array(givenFile)),
  report: z.optional(report),
  saved: z.optional(z.object({ branch: z.string(), commit: objectId, base: objectId })),
  errorBranch: z.optional(z.string()),
});

export const sessionSchema: z.ZodMiniType<Session> = z.object({
  version: storedVersion,
  pile: z.array(z.object({ path: z.string(), readOnly: z.boolean(), forced: z.boolean(), parts: z.optional(parts) })),
  shown: z.nullable(z.object({ instruction: z.string(), view })),
  ruck: z.nullable(ruck),
});

export const EMPTY_SESSION: Session = { version: FORMAT_VERSION, pile: [], shown: null, ruck: null };

export const withPile = (session: Session, pile: PileEntry[]): Session =>
  JSON.stringify(pile) === JSON.stringify(session.pile) ? session : { ...session, pile, shown: null };
