// The input effect: reads instructions, replies, logs and attachments from files or stdin.
import { createReadStream } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { AgentError, codeOf, messageOf, type ErrorKind } from '../core/errors';
import { inMebibytes, LIMITS } from '../core/limits';
import { looksSecret, UNSENDABLE, WITHHELD } from '../core/policy/sending';
import { shellWord } from '../core/text/quoting';
import type { Input } from '../effects/store';
import type { Context } from './context';
import { decodeLeniently } from './decode';
import { conversions } from './git/attributes';
import { createFiles } from './git/files';
import type { Repository } from './git/repository';

const nameOf = (source: string): string => (source === '-' ? 'standard input' : source);

async function readBounded(cwd: string, source: string, most: number, tooLarge: ErrorKind): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (source === '-'
      ? process.stdin
      : createReadStream(resolve(cwd, source))) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > most) break;
    }
  } catch (error) {
    if (codeOf(error) === 'ENOENT')
      throw new AgentError('usage', `cannot read ${source}: there is no such file`, [
        'give a path from the current folder, or - for stdin',
      ]);
    throw new AgentError('usage', `cannot read ${nameOf(source)}: ${messageOf(error)}`);
  }
  if (size > most) throw new AgentError(tooLarge, `${nameOf(source)} is larger than the limit of ${inMebibytes(most)}`);
  return Buffer.concat(chunks);
}

function decode(source: string, bytes: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new AgentError('usage', `${nameOf(source)} ${UNSENDABLE.encoding}`, ['save it as UTF-8']);
  }
}

export function createInput(repo: Repository | undefined, context: Context): Input {
  const { cwd } = context;

  /** Logs are often ignored or outside the repository, so only secrets and filtered files are withheld. */
  async function reasonToWithhold(source: string, text: string): Promise<string | undefined> {
    const target = await realpath(resolve(cwd, source)).catch(() => source);
    if (looksSecret(source, '') || looksSecret(target, text)) return WITHHELD.secret;
    const path = repo && createFiles(repo, context).locate(target);
    return repo && path && (await conversions(repo, [path])).filtered.has(path) ? WITHHELD.filtered : undefined;
  }

  const log: Input['log'] = async (source) =>
    decodeLeniently(await readBounded(cwd, source, LIMITS.fileBytes, 'usage'));

  return {
    text: async (source) => decode(source, await readBounded(cwd, source, LIMITS.fileBytes, 'usage')),
    log,
    reply: async (source) => decode(source, await readBounded(cwd, source, LIMITS.replyBytes, 'reply')),
    async attachment(source) {
      const text = await log(source);
      if (text.includes('\0')) throw new AgentError('policy', `${nameOf(source)} is binary, or UTF-16 without a BOM`);
      const reason = source === '-' ? undefined : await reasonToWithhold(source, text);
      if (reason)
        throw new AgentError('policy', `${source} ${reason}`, [
          `to send it all the same: --attach - < ${shellWord(source)}`,
        ]);
      return { path: nameOf(source), text };
    },
  };
}
