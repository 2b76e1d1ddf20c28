// Validates the JSON files of a model that is to be converted.
import * as z from 'zod/mini';

/** Why a repository cannot be converted, in words that follow "cannot convert OWNER/REPO: ". */
export class Unconvertible extends Error {}

/** Reads one of a repository's JSON files, and names the file and the field if it is not as expected. */
export function parseSource<T>(schema: z.ZodMiniType<T>, text: string, file: string): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Unconvertible(`${file} is not valid JSON`);
  }
  const { data, error } = z.safeParse(schema, value);
  if (!error) return data;
  throw new Unconvertible(`${file} has no usable ${error.issues[0]?.path.join('.') || 'content'}`);
}

export const count = z.int().check(z.positive());
