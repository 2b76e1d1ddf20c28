// The error type, and the exit code of each kind.
export const EXIT_CODES = {
  nothing: 1,
  usage: 2,
  git: 2,
  server: 3,
  reply: 4,
  policy: 5,
  check: 6,
  conflict: 6,
  partial: 6,
  interrupted: 130,
} as const;

export type ErrorKind = keyof typeof EXIT_CODES;

/** An expected failure: its cause in words, and hints that say how to go on. */
export class AgentError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly hints: readonly string[] = [],
  ) {
    super(message);
  }
}

/** A server failure that no other request would escape: it is down, or refuses the key or the model. */
export class ServerUnusable extends AgentError {
  constructor(message: string, hints: readonly string[] = []) {
    super('server', message, hints);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system error, such as ENOENT. */
export const codeOf = (error: unknown): string | undefined =>
  typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : undefined;
