// The `journal` effect: the progress files of `each` jobs.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, fstatSync, readdirSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { AgentError, messageOf } from '../../core/errors';
import { advance, jobEvent, jobPlan, noProgress, type JobEvent, type JobPlan } from '../../core/session/job';
import { FORMAT_VERSION } from '../../core/session/schemas';
import { shellWord } from '../../core/text/quoting';
import type { JobLog, Journal } from '../../effects/store';
import type { Context } from '../context';
import type { Repository } from '../git/repository';
import { HELD } from '../git/save';
import { acquire } from './lock';
import { parseStored, PRIVATE_FILE, privateFolder } from './stored';

const LOCK_WAIT_SECONDS = 4;

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);
const pinOf = (name: string): string => `refs/git-agent/each/${name}`;

// JSON leaves these raw, and readline would split at them.
const asLine = (value: unknown): Buffer =>
  Buffer.from(
    `${JSON.stringify(value).replace(/[\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`)}\n`,
  );

async function discard({ git }: Repository, folder: string, name: string): Promise<void> {
  await git(['update-ref', '-d', pinOf(name)], { shielded: true });
  rmSync(join(folder, `${name}.jsonl`), { force: true });
}

/** What a killed command had kept from `git gc`. */
async function dropHeld({ git }: Repository): Promise<void> {
  const { text } = await git(['for-each-ref', '--format=delete %(refname)', HELD]);
  if (text !== '') await git(['update-ref', '--stdin'], { input: text, shielded: true });
}

/** A line of JSON per event. New contents stay on disk until they are committed, so memory does not grow with them. */
async function openLog(repo: Repository, { ui }: Context, branch: string, name: string): Promise<JobLog> {
  const folder = privateFolder(repo.commonDir, 'each');
  const file = join(folder, `${name}.jsonl`);
  const stored = {
    file,
    what: 'progress file',
    version: FORMAT_VERSION,
    remedy: `start afresh with: rm ${shellWord(file)}`,
  };
  const release = await acquire(
    file,
    LOCK_WAIT_SECONDS,
    new AgentError('usage', `another git agent each is working on ${branch}`, [
      'wait for it, or choose another --branch',
    ]),
  );
  const handle = await open(file, 'a+', PRIVATE_FILE);
  const results = new Map<string, { position: number; length: number }>();
  const progress = noProgress();
  let plan: JobPlan | undefined;
  let end = 0;
  let broken: AgentError | undefined;

  const passed = (length: number, event?: JobEvent): void => {
    if (event && 'after' in event) results.set(event.path, { position: end, length });
    end += length;
  };
  const { size } = await handle.stat();
  for await (const line of createInterface({ input: createReadStream(file) })) {
    const length = Buffer.byteLength(line) + 1;
    // A last line without its newline was cut by a crash.
    if (end + length > size) break;
    const event = plan && parseStored(line, jobEvent, stored);
    if (event) advance(progress, event);
    else plan = parseStored(line, jobPlan, stored);
    passed(length, event);
  }
  await handle.truncate(end);

  // While we are suspended our lock goes stale, and another run may go on with the job. Then this one must stop.
  const takenOver = new AgentError('usage', `another git agent each has taken over the job on ${branch}`, [
    'to see how it ended, run the same command again',
  ]);
  function isOurs(): boolean {
    const now = fstatSync(handle.fd);
    return now.size === end && now.nlink > 0;
  }

  async function append(value: JobPlan | JobEvent, event?: JobEvent): Promise<void> {
    const line = asLine(value);
    try {
      if (!isOurs()) broken ??= takenOver;
      if (broken) throw broken;
      writeFileSync(handle.fd, line);
      passed(line.length, event);
      // An outcome can be worked out again from its reply.
      if (event?.type !== 'changed' && event?.type !== 'unchanged') await handle.datasync();
    } catch (error) {
      if (event?.type === 'reply')
        ui.aside(`The reply for ${event.path} could not be stored, so here it is:\n${event.text}\n`);
      throw (broken ??= new AgentError('usage', `cannot write ${file}: ${messageOf(error)}`));
    }
  }

  return {
    earlier: plan && { ...progress, plan },
    async begin(fresh) {
      await repo.git(['update-ref', pinOf(name), fresh.base], { shielded: true });
      await handle.truncate(0);
      results.clear();
      end = 0;
      await append(fresh);
    },
    record: (event) => append(event, event),
    async resultOf(path) {
      const { position = 0, length = 0 } = results.get(path) ?? {};
      if (!isOurs()) throw takenOver;
      const line = Buffer.alloc(length);
      readSync(handle.fd, line, 0, length, position);
      const event = parseStored(line.toString(), jobEvent, stored);
      if (!('after' in event) || event.path !== path) throw takenOver;
      return event.after;
    },
    async close(finished) {
      const mayDiscard = isOurs() && (finished || end === 0);
      await handle.close();
      if (mayDiscard) await discard(repo, folder, name);
      await release();
    },
  };
}

export const createJournal = (repo: Repository, context: Context): Journal => ({
  digest,
  open: (branch, job) => openLog(repo, context, branch, `${digest(branch)}-${job}`),
  async forget(branches) {
    if (branches === 'all') await dropHeld(repo);
    const folder = join(repo.commonDir, 'agent', 'each');
    const keys = branches === 'all' ? undefined : new Set(branches.map(digest));
    for (const file of existsSync(folder) ? readdirSync(folder) : []) {
      const [, name, key = ''] = /^((\w+)-\w+)\.jsonl$/.exec(file) ?? [];
      if (!name || keys?.has(key) === false) continue;
      const running = new AgentError('usage', 'the job is running');
      const release = await acquire(join(folder, file), LOCK_WAIT_SECONDS, running).catch(() => undefined);
      if (release) await discard(repo, folder, name).finally(release);
    }
  },
});
