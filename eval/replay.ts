// Replays real commits through the gates, to see how often those cry wolf: npm run replay -- [--each N] CLONE...
import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';
import yargs from 'yargs';
import { describeProblem } from '../src/core/reply';
import { fenceFor } from '../src/core/generate/format';
import type { ShownFile } from '../src/core/task/files';
import { firstLine } from '../src/core/text/wording';
import { judgeReply } from './judge';

const MOST_FILES = 5;
const LARGEST_FILE = 300_000;

type Verdict = 'same' | 'refused' | 'restored, with a note' | 'altered silently';

interface Commit {
  instruction: string;
  files: ShownFile[];
  after: Map<string, string | null>;
}

const git = (clone: string, ...args: string[]): string =>
  execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', maxBuffer: Infinity });

/** Undefined for a commit that no single request would make: a large one, or one of links or binary files. */
function load(clone: string, id: string): Commit | undefined {
  const fields = git(clone, 'diff-tree', '-r', '-z', '--no-renames', '--no-commit-id', id).split('\0').slice(0, -1);
  if (fields.length === 0 || fields.length > MOST_FILES * 2) return undefined;
  const commit: Commit = {
    instruction: git(clone, 'log', '-1', '--format=%B', id).trim(),
    files: [],
    after: new Map(),
  };
  for (let at = 0; at < fields.length; at += 2) {
    const [, oldMode, newMode, ...blobs] = /^:(\d+) (\d+) (\w+) (\w+)/.exec(fields[at] ?? '') ?? [];
    if (![oldMode, newMode].every((mode) => /^(100|000)/.test(mode ?? '')) || blobs[0] === blobs[1]) return undefined;
    const [before = null, after = null] = blobs.map((blob) =>
      /^0+$/.test(blob) ? null : git(clone, 'cat-file', 'blob', blob),
    );
    if ([before, after].some((text) => text !== null && (text.length > LARGEST_FILE || /[\0\ufffd]/.test(text))))
      return undefined;
    const path = fields[at + 1] ?? '';
    if (before !== null) commit.files.push({ path, text: before, mode: '100644', readOnly: false, dirty: false });
    commit.after.set(path, after);
  }
  return commit;
}

function replyFor({ after }: Commit): string {
  const blocks = [...after].map(([path, text]) => {
    if (text === null) return `*** Delete File: ${path}\n`;
    const fence = fenceFor([{ path, text, readOnly: false }]);
    return `File: ${path}\n${fence}\n${text.replace(/(?<=[^\n])$/, '\n')}${fence}\n`;
  });
  return blocks.join('\n');
}

/** A fenced block cannot say how its lines end, so a file keeps its own endings. */
const withoutEndings = (text: string | null | undefined): string | undefined =>
  text?.replaceAll('\r', '').replace(/\n$/, '');

async function replay(commit: Commit): Promise<{ verdict: Verdict; causes: string[] }> {
  const { instruction, files, after } = commit;
  const { outcome, notes } = await judgeReply(replyFor(commit), instruction, files);
  if (outcome.kind === 'unusable') return { verdict: 'refused', causes: outcome.problems.map(describeProblem) };
  const result = new Map(files.map(({ path, text }): [string, string | undefined] => [path, text]));
  for (const change of outcome.kind === 'changed' ? outcome.changes : []) result.set(change.path, change.after?.text);
  const altered = [...after].filter(([path, text]) => withoutEndings(text) !== withoutEndings(result.get(path)));
  if (altered.length === 0) return { verdict: 'same', causes: [] };
  return notes.length > 0
    ? { verdict: 'restored, with a note', causes: notes }
    : { verdict: 'altered silently', causes: altered.map(([path]) => path) };
}

async function main(): Promise<void> {
  const options = yargs(process.argv.slice(2))
    .option('each', { default: 100, describe: 'Commits to replay from each clone, newest first' })
    .option('skip', { default: 0, describe: 'Newest commits to leave out' })
    .demandCommand(1, 'Name at least one clone.')
    .parseSync();
  const counts: Record<Verdict, number> = { same: 0, refused: 0, 'restored, with a note': 0, 'altered silently': 0 };
  for (const clone of options._.map(String)) {
    let left = options.each;
    for (const id of git(clone, 'rev-list', '--no-merges', `--skip=${options.skip}`, 'HEAD').trim().split('\n')) {
      const commit = load(clone, id);
      if (!commit) continue;
      const { verdict, causes } = await replay(commit);
      counts[verdict] += 1;
      if (verdict !== 'same')
        console.log(
          `${verdict}: ${basename(clone)} ${id.slice(0, 10)} ${firstLine(commit.instruction)}\n  ${causes.slice(0, 3).join('\n  ')}`,
        );
      if ((left -= 1) === 0) break;
    }
  }
  console.log(JSON.stringify(counts));
}

void main();
