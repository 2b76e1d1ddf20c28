// Tolerant parsing of servers' JSON.
import * as z from 'zod/mini';

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A field that servers omit, null or fill with something else, and that we can do without. */
export const lenient = <T>(schema: z.ZodMiniType<T>): z.ZodMiniCatch<z.ZodMiniOptional<z.ZodMiniType<T>>> =>
  z.catch(z.optional(schema), undefined);
