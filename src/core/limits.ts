// The size limits on files and replies.
const MIB = 1024 * 1024;

/** Set well above any model's window; past them a command refuses before it reads on. */
export const LIMITS = {
  fileBytes: 8 * MIB,
  pileBytes: 32 * MIB,
  replyBytes: 16 * MIB,
  storedReplies: 100,
} as const;

export const inMebibytes = (bytes: number): string => `${Math.ceil(bytes / MIB)} MiB`;
