import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { describeProblem } from '../../src/core/reply';
import { applyReply } from './outcome';

/** A shallow clone lacks it, and then has its own one commit to offer. */
const RELEASE = '4acec0d';
const COMMITS = 10;

const git = (args: string[], input = ''): Buffer =>
  execFileSync('git', args, { cwd: `${__dirname}/../..`, input, maxBuffer: 2 ** 28 });
const textOf = (...args: string[]): string => git(args).toString();

/** Each path's mode and blob id. */
type Listing = Map<string, { mode: string; id: string }>;

function listingOf(tree: string): Listing {
  const rows = textOf('ls-tree', '-rz', tree).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g);
  return new Map([...rows].map(([, mode = '', id = '', path = '']) => [path, { mode, id }]));
}

function filesOf(listing: Listing): Map<string, string> {
  const output = git(['cat-file', '--batch=%(objectsize)'], [...listing.values()].map(({ id }) => `${id}\n`).join(''));
  const files = new Map<string, string>();
  let at = 0;
  for (const path of listing.keys()) {
    const start = output.indexOf('\n', at) + 1;
    const end = start + Number(output.toString('utf8', at, start));
    files.set(path, output.toString('utf8', start, end));
    at = end + 1;
  }
  return files;
}

const blobId = (text: string): string =>
  createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex');

async function rebuild(reply: string, before: Listing, files: Map<string, string>): Promise<Listing | string[]> {
  const result = await applyReply(reply, files);
  if (result.kind === 'unusable') return result.problems.map(describeProblem);
  const after = new Map(before);
  for (const { path, text, mode, renamedFrom } of result.kind === 'changes' ? result.changes : []) {
    if (text === null) after.delete(path);
    else after.set(path, { mode: mode ?? before.get(renamedFrom ?? path)?.mode ?? '100644', id: blobId(text) });
  }
  return after;
}

const spoil = (patch: string): string => patch.replace(/^@@ -.*? @@/gm, '@@ -900000,1 +900000,1 @@');

// A first commit, which is all that a shallow clone has, is compared with the empty tree.
const EMPTY_TREE = textOf('hash-object', '-t', 'tree', '--stdin').trim();
const newest = textOf('rev-list', '-1', '--ignore-missing', RELEASE).trim() || 'HEAD';
const commits = textOf('rev-list', '--parents', '--no-merges', `-${COMMITS}`, newest)
  .trim()
  .split('\n')
  .map((line) => line.split(' '))
  .map(([commit = '', parent = EMPTY_TREE]) => ({ commit, parent }));

test.each(commits)('the diff of $commit rebuilds its tree', async ({ commit, parent }) => {
  const [before, after] = [listingOf(parent), listingOf(commit)];
  const patch = textOf('diff-tree', '-p', '-M', parent, commit);
  const files = filesOf(before);
  const plain = await rebuild(patch, before, files);
  if (/^Binary files |^(?:new file mode|deleted file mode|index \S+) 1[26]0000$/m.test(patch)) {
    expect(plain).toContainEqual(expect.stringContaining('not supported'));
    return;
  }
  expect(plain).toEqual(patch === '' ? ['the reply holds no edit'] : after);

  // Without its number, a hunk that fits two places has to be refused.
  const spoilt = await rebuild(spoil(patch), before, files);
  if (Array.isArray(spoilt) && patch !== '')
    expect(spoilt.filter((problem) => !/occur \d+ times/.test(problem))).toEqual([]);
  else expect(spoilt).toEqual(plain);
});
