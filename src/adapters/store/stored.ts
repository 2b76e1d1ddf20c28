// Writes and parses the private files under `.git/agent`.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod/mini';
import { AgentError } from '../../core/errors';
import { versionOf } from '../../core/session/schemas';

export const PRIVATE_FILE = 0o600;

/** Makes `agent/…` under a git directory, for the user alone. */
export function privateFolder(gitDir: string, ...names: string[]): string {
  const folder = join(gitDir, 'agent', ...names);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** Replaces a private file whole, or not at all. write-file-atomic would publish what a full disk cut short. */
export function replaceFile(file: string, text: string): void {
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, text, { mode: PRIVATE_FILE, flush: true });
    renameSync(temporary, file);
  } finally {
    rmSync(temporary, { force: true });
  }
}

export interface Stored {
  file: string;
  what: string;
  version: number;
  /** How to go on without it. */
  remedy: string;
}

export function parseStored<T>(text: string, schema: z.ZodMiniType<T>, { file, what, version, remedy }: Stored): T {
  const damaged = new AgentError('usage', `the ${what} ${file} is damaged`, [remedy]);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw damaged;
  }
  if ((versionOf(value) ?? 0) > version) {
    throw new AgentError('usage', `the ${what} ${file} is from a newer version of git agent`, [
      `upgrade git agent, or ${remedy}`,
    ]);
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw damaged;
  return parsed.data;
}
