// The history half of the `read` effect.
import type { Entry, EntryChange, Range } from '../../core/merge/tree';
import { asLines } from '../../core/text/wording';
import type { Commit, History } from '../../effects/history';
import type { Context } from '../context';
import { readReport } from '../store/reports';
import { batched } from './batched';
import { createBranches } from './branches';
import { loadCommitted } from './committed';
import { createConflicts } from './conflicts';
import { createDiff, diffArguments } from './diff';
import { filesInCommit } from './grep';
import { committerName } from './identity';
import { createMerge } from './merge';
import { objectSizes, readObjects, treeEntries } from './objects';
import type { Repository } from './repository';
import { createRevisions } from './revisions';
import { splitNul } from './run';

const COMMIT_LINE = /^[0-9a-f]+$/;

/** One `git diff-tree` for all the ranges; gives each range's fields. A `raw` record has two, of which one is a path. */
async function diffAll({ git }: Repository, ranges: readonly Range[], format: 'raw' | 'numstat'): Promise<string[][]> {
  if (ranges.length === 0) return [];
  const { text } = await git(['diff-tree', '--stdin', '--always', '-r', '-z', '--no-renames', `--${format}`], {
    input: asLines(ranges.map(({ base, commit }) => `${commit} ${base}`)),
  });
  const groups: string[][] = [];
  let pathIsNext = false;
  for (const field of splitNul(text)) {
    if (!pathIsNext && COMMIT_LINE.test(field)) groups.push([]);
    else groups.at(-1)?.push(field);
    pathIsNext = !pathIsNext && field.startsWith(':');
  }
  return groups;
}

function entryChanges(fields: readonly string[]): EntryChange[] {
  const entry = (mode = '', oid = ''): Entry | null => (mode === '000000' ? null : { mode, oid });
  return fields.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const [oldMode, newMode, oldId, newId] = field.slice(1).split(' ');
    return { path: fields[index + 1] ?? '', before: entry(oldMode, oldId), after: entry(newMode, newId) };
  });
}

async function commitsOf({ git }: Repository, ...revisions: string[]): Promise<Commit[]> {
  const format = ['-z', '--no-show-signature', '--encoding=UTF-8', '--format=%H %at %P%n%B'];
  return splitNul((await git(['log', '--reverse', ...format, ...revisions, '--'])).text).map((record) => {
    const [commit = '', date, ...parents] = record.slice(0, record.indexOf('\n')).trim().split(' ');
    return { commit, authorDate: Number(date), parents, message: record.slice(record.indexOf('\n') + 1) };
  });
}

export function createHistory(repo: Repository, context: Context): History {
  const [{ git }, { cwd }] = [repo, context];
  const { patch } = createDiff(repo, context);
  const blob = batched((oids: string[]) => readObjects(repo, oids));
  return {
    ...createBranches(repo),
    ...createRevisions(repo),
    ...createConflicts(repo, cwd),
    filesAt: (commit) => filesInCommit(repo, commit),
    report: (commit) => readReport(repo.commonDir, context.ui, commit),
    committer: () => committerName(git),
    log: ({ base, commit }) => commitsOf(repo, `${base}..${commit}`),
    commit: async (oid) => (await commitsOf(repo, '-1', oid))[0],
    async recentMessages(count) {
      const commits = repo.head ? await commitsOf(repo, '--no-merges', `--max-count=${count}`, repo.head) : [];
      return commits.reverse().map(({ message }) => message);
    },
    async changes(ranges) {
      const sizes = await objectSizes(
        repo,
        ranges.map(({ base }) => base),
      );
      const present = ranges.filter((_, index) => !Number.isNaN(sizes[index]));
      const groups = await diffAll(repo, present, 'raw');
      const byRange = new Map(present.map((range, index) => [range, entryChanges(groups[index] ?? [])]));
      return ranges.map((range) => byRange.get(range));
    },
    async lineCounts(ranges) {
      const total = (records: string[], column: number): number =>
        records.reduce((sum, record) => sum + (Number(record.split('\t')[column]) || 0), 0);
      return (await diffAll(repo, ranges, 'numstat')).map((records) => ({
        added: total(records, 0),
        removed: total(records, 1),
      }));
    },
    entries: (commit, paths) => treeEntries(repo, commit, paths),
    blobs: (oids) => Promise.all(oids.map(blob)),
    checkedOut: async (oid, path) => (await git(['cat-file', '--filters', `--path=${path}`, oid])).bytes,
    loadFrom: (commit, paths) => loadCommitted(repo, commit, paths),
    merge: createMerge(repo),
    async renames({ base, commit }) {
      const { text } = await git(['diff-tree', '-r', '-z', '-M', '--diff-filter=R', '--name-status', base, commit]);
      return new Map(Array.from(text.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g), ([, from = '', to = '']) => [from, to]));
    },
    changedMatching: async (range, pathspecs) =>
      splitNul(
        (await git(diffArguments(range, ['--name-only', '-z', '--no-renames', '--', ...pathspecs]), { cwd })).text,
      ),
    patchFor: async (range, paths) =>
      paths.length === 0 ? '' : patch(range, ['--', ...paths.map((path) => `:(top,literal)${path}`)]),
  };
}
