// Replays real commits as replies, to count refusals and to verify that no code is altered:
// npm run replay -- [--each N] CLONE...
import { execFileSync } from 'node:child_process';

import yargs from 'yargs';
import { describeProblem } from '../src/core/reply';
import { fenceFor } from '../src/core/generate/format';
import type { SyntaxNode } from '../src/core/syntax/language';
import type { ShownFile } from '../src/core/task/files';
import { firstLine } from '../src/core/text/wording';
import { problemsOf } from '../src/flows/generate/failures';
import { syntax } from './damage';
import { judgeReply } from './judge';

const MOST_FILES = 5;
const LARGEST_FILE = 300_000;

type Verdict = 'same' | 'refused' | 'comments restored' | 'code altered';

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

/** Every token but comments, with a string as one token. It is read apart from the gates' own code, to check that. */
function readTokens(path: string, text: string): Promise<string | undefined> {
  const tokensOf = (node: SyntaxNode): string[] => {
    if (/comment|haddock/.test(node.type)) return [];
    const isWhole = node.children.length === 0 || /string|heredoc|text/.test(node.type);
    return isWhole ? [node.text] : ['(', ...node.children.flatMap(tokensOf), ')'];
  };
  return syntax.readTree(path, text, (root) => JSON.stringify(tokensOf(root)));
}

async function replay(commit: Commit): Promise<{ verdict: Verdict; causes: string[]; hasDoubt?: boolean }> {
  const { instruction, files, after } = commit;
  const outcome = await judgeReply(replyFor(commit), instruction, files);
  const problems = outcome.kind === 'unusable' || outcome.kind === 'evaluated' ? problemsOf(outcome) : [];
  if (problems.length > 0) return { verdict: 'refused', causes: problems.map(describeProblem) };
  const evaluated = outcome.kind === 'evaluated' ? outcome : undefined;
  const hasDoubt = evaluated !== undefined && evaluated.report.doubts.length > 0;
  const result = new Map(files.map(({ path, text }): [string, string | undefined] => [path, text]));
  for (const change of evaluated?.candidate.changes ?? []) result.set(change.path, change.after?.text);
  const paths = [...new Set([...after.keys(), ...result.keys()])];
  const causes = paths.filter((path) => withoutEndings(after.get(path)) !== withoutEndings(result.get(path)));
  for (const path of causes) {
    const tokens = await readTokens(path, after.get(path) ?? '');
    if (tokens === undefined || tokens !== (await readTokens(path, result.get(path) ?? '')))
      return { verdict: 'code altered', causes: [path], hasDoubt };
  }
  return { verdict: causes.length > 0 ? 'comments restored' : 'same', causes, hasDoubt };
}

async function main(): Promise<void> {
  const options = yargs(process.argv.slice(2))
    .option('each', { default: 100, describe: 'Commits to replay from each clone, newest first' })
    .option('skip', { default: 0, describe: 'Newest commits to leave out' })
    .demandCommand(1, 'Name at least one clone.')
    .parseSync();
  const counts = { same: 0, refused: 0, 'comments restored': 0, 'code altered': 0, 'with a doubt': 0 };
  for (const clone of options._.map(String)) {
    let left = options.each;
    for (const id of git(clone, 'rev-list', '--no-merges', `--skip=${options.skip}`, 'HEAD').trim().split('\n')) {
      const commit = load(clone, id);
      if (!commit) continue;
      const { verdict, causes, hasDoubt } = await replay(commit);
      if (hasDoubt) counts['with a doubt'] += 1;
      counts[verdict] += 1;
      if (verdict !== 'same')
        console.log(
          `${verdict}: ${clone} ${id.slice(0, 10)} ${firstLine(commit.instruction)}\n  ${causes.slice(0, 3).join('\n  ')}`,
        );
      if ((left -= 1) === 0) break;
    }
  }
  console.log(JSON.stringify(counts));
  if (counts['code altered'] > 0) process.exitCode = 1;
}

void main();
