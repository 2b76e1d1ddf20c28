import * as z from 'zod/mini';

export const SESSION_VERSION = 1;

export const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
export const objectId = z.string().check(z.regex(OBJECT_ID));
export const content = z.object({ text: z.string(), mode: z.enum(['100644', '100755']) });

const lineNumber = z.int().check(z.gte(1));
export const lineRange = z.tuple([lineNumber, lineNumber]);

const pileEntry = z.object({ path: z.string(), readOnly: z.boolean(), forced: z.boolean() });

export const shownFile = z.extend(content, {
  path: z.string(),
  readOnly: z.boolean(),
  /** It belongs in the snapshot. */
  dirty: z.boolean(),
  /** The parts that the model sees, in order; absent where it sees the whole text. */
  ranges: z.optional(z.array(lineRange)),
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
  /** Written before the branch is made, so that `atom` after a crash finds its own work. */
  saved: z.optional(z.object({ branch: z.string(), commit: objectId, base: objectId })),
  errorBranch: z.optional(z.string()),
});

export const sessionSchema = z.object({
  version: z.literal(SESSION_VERSION),
  pile: z.array(pileEntry),
  /** What `tmpl` or a `send` with an unusable reply last showed, until the pile changes or a ruck is made. */
  shown: z.nullable(z.object({ instruction: z.string(), view })),
  ruck: z.nullable(ruck),
});

export type Content = z.infer<typeof content>;
export type PileEntry = z.infer<typeof pileEntry>;
export type ShownFile = z.infer<typeof shownFile>;
export type View = z.infer<typeof view>;
export type Change = z.infer<typeof change>;
export type Ruck = z.infer<typeof ruck>;
export type Session = z.infer<typeof sessionSchema>;

export const EMPTY_SESSION: Session = { version: SESSION_VERSION, pile: [], shown: null, ruck: null };

export const withPile = (session: Session, pile: PileEntry[]): Session =>
  JSON.stringify(pile) === JSON.stringify(session.pile) ? session : { ...session, pile, shown: null };

/** A path that is there already keeps its index. */
export const mergePiles = (...piles: readonly (readonly PileEntry[])[]): PileEntry[] => [
  ...new Map(piles.flat().map((entry) => [entry.path, entry])).values(),
];

/** The format version of stored JSON, where it has one. */
export const versionOf = (value: unknown): number | undefined =>
  z.object({ version: z.number() }).safeParse(value).data?.version;
