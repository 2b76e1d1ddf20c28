import * as z from 'zod/mini';

export const SESSION_VERSION = 2;

/** Format 2 only adds optional fields, so format 1 is read as it is. */
export const storedVersion = z.pipe(
  z.literal([1, 2]),
  z.transform((): 2 => 2),
);

export const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
export const objectId = z.string().check(z.regex(OBJECT_ID));
export const content = z.object({ text: z.string(), mode: z.enum(['100644', '100755']) });

const lineNumber = z.int().check(z.gte(1));
export const lineRange = z.tuple([lineNumber, lineNumber]);

const ranges = z.array(lineRange);

/** Ranges of a file, with the whole text that they refer to, so that they can follow their lines. */
const parts = z.object({ text: z.string(), ranges, readOnlyRanges: z.optional(ranges) });

const pileEntry = z.object({ path: z.string(), readOnly: z.boolean(), forced: z.boolean(), parts: z.optional(parts) });

/** A file as a recipe names it. */
export const givenFile = z.object({ path: z.string(), ranges: z.optional(ranges), readOnly: z.optional(z.boolean()) });

export const shownFile = z.extend(content, {
  path: z.string(),
  readOnly: z.boolean(),
  /** It belongs in the snapshot. */
  dirty: z.boolean(),
  /** The parts that the model sees, in order; absent where it sees the whole text. */
  ranges: z.optional(ranges),
  /** Further parts of a writable file, which are only context. */
  readOnlyRanges: z.optional(ranges),
});

/** The proposal that a follow-up builds on. */
const parent = z.object({ commit: objectId, base: objectId, instructions: z.array(z.string()) });

/** The files as the model saw them. */
const view = z.object({ head: z.nullable(objectId), onto: z.optional(parent), files: z.array(shownFile) });

const change = z.object({ path: z.string(), after: z.nullable(content) });

const ruck = z.object({
  instruction: z.string(),
  model: z.string(),
  /** Of the files shown, only those that are dirty or changed. */
  view,
  changes: z.array(change),
  /** All that was shown, for the recipe. */
  given: z.optional(z.array(givenFile)),
  /** Written before the branch is made, so that `atom` after a crash finds its own work. */
  saved: z.optional(z.object({ branch: z.string(), commit: objectId, base: objectId })),
  errorBranch: z.optional(z.string()),
});

export const sessionSchema = z.object({
  version: storedVersion,
  pile: z.array(pileEntry),
  /** What `tmpl` or a `send` with an unusable reply last showed, until the pile changes or a ruck is made. */
  shown: z.nullable(z.object({ instruction: z.string(), view })),
  ruck: z.nullable(ruck),
});

export type Content = z.infer<typeof content>;
export type Parts = z.infer<typeof parts>;
export type PileEntry = z.infer<typeof pileEntry>;
export type ShownFile = z.infer<typeof shownFile>;
export type View = z.infer<typeof view>;
export type Change = z.infer<typeof change>;
export type Ruck = z.infer<typeof ruck>;
export type Session = z.infer<typeof sessionSchema>;

export const EMPTY_SESSION: Session = { version: SESSION_VERSION, pile: [], shown: null, ruck: null };

export const withPile = (session: Session, pile: PileEntry[]): Session =>
  JSON.stringify(pile) === JSON.stringify(session.pile) ? session : { ...session, pile, shown: null };

/** The format version of stored JSON, where it has one. */
export const versionOf = (value: unknown): number | undefined =>
  z.object({ version: z.number() }).safeParse(value).data?.version;
