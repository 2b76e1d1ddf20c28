// Schemas for the domain values that the stored files share.
import * as z from 'zod/mini';
import { checkSummarySchema } from '../check/result';
import { GATE_NAMES, type Report } from '../evaluate/report';
import type { Content, ShownFile } from '../task/files';

export const FORMAT_VERSION = 3;

/** Each format only adds optional fields, so the older ones are read as they are. */
export const storedVersion = z.pipe(
  z.literal([1, 2, 3]),
  z.transform((): typeof FORMAT_VERSION => FORMAT_VERSION),
);

/** The format version of stored JSON, where it has one. */
export const versionOf = (value: unknown): number | undefined =>
  z.object({ version: z.number() }).safeParse(value).data?.version;

export const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
export const objectId = z.string().check(z.regex(OBJECT_ID));

const contentFields = { text: z.string(), mode: z.enum(['100644', '100755']) };
export const content: z.ZodMiniType<Content> = z.object(contentFields);

const lineNumber = z.int().check(z.gte(1));
export const lineRanges = z.array(z.tuple([lineNumber, lineNumber]));

export const shownFile: z.ZodMiniType<ShownFile> = z.object({
  ...contentFields,
  path: z.string(),
  readOnly: z.boolean(),
  dirty: z.boolean(),
  ranges: z.optional(lineRanges),
  readOnlyRanges: z.optional(lineRanges),
});

export const givenFile = z.object({
  path: z.string(),
  ranges: z.optional(lineRanges),
  readOnly: z.optional(z.boolean()),
});

const annotations = z.array(
  z.object({
    gate: z.enum([...GATE_NAMES, 'check', 'model', 'tool']),
    path: z.string(),
    line: lineNumber,
    message: z.string(),
  }),
);

export const report: z.ZodMiniType<Report> = z.object({
  check: z.nullable(checkSummarySchema),
  findings: annotations,
  doubts: annotations,
  caveats: z.array(z.string()),
  origin: z.optional(z.string()),
});
