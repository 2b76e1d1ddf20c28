// Keeps replies under their prompt's hash until a command ends, so that the same command need not pay for them again.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { FORMAT_VERSION, storedVersion } from '../../core/session/schemas';
import type { Replies } from '../../effects/store';
import { parseStored, privateFolder, replaceFile } from './stored';

const storedStep = z.object({ version: storedVersion, text: z.string(), model: z.string() });

export function createSteps(commonDir: string): Pick<Replies, 'recall' | 'remember' | 'forget'> {
  const fileOf = (prompt: string): string =>
    join(commonDir, 'agent', 'steps', `${createHash('sha256').update(prompt).digest('hex')}.json`);
  return {
    recall(prompt) {
      const file = fileOf(prompt);
      const stored = { file, what: 'stored reply', version: FORMAT_VERSION, remedy: 'delete it' };
      return existsSync(file) ? parseStored(readFileSync(file, 'utf8'), storedStep, stored) : undefined;
    },
    remember(prompt, { text, model }) {
      privateFolder(commonDir, 'steps');
      replaceFile(fileOf(prompt), JSON.stringify({ version: FORMAT_VERSION, text, model }));
    },
    forget: (prompt) => rmSync(fileOf(prompt), { force: true }),
  };
}
