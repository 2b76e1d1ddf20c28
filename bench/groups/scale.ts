import { JOB, jobRepository, jobServer, listingSubject, runSubject } from '../job';
import { atMostTimes, duration, type Group, judged, ratio, reported, type Row, skipped } from '../rows';
import type { Repository } from '../support/workspace';
import { interleave, type Subject, type Timing } from '../timing';

async function compareRuns(small: Repository, large: Repository, runs: number): Promise<[Timing, Timing]> {
  const server = await jobServer();
  const timings = await interleave({ small: runSubject(small, server), large: runSubject(large, server) }, runs);
  return [timings.large, timings.small];
}

async function compareLists(small: Repository, large: Repository, runs: number): Promise<Row> {
  const listIn = (repository: Repository): Subject =>
    listingSubject(repository, ['agent', 'list', 'limits'], 1, JOB.path);
  const lsFiles = listingSubject(large, ['ls-files', '-co', '--exclude-standard'], 100_000, 'src/');
  const { few, many, git } = await interleave({ few: listIn(small), many: listIn(large), git: lsFiles }, runs);
  const limit = few.seconds + 1.5 * git.seconds;
  return judged(
    '`list FILTER` at 100,000 files',
    'at most its time at 1,000 + 1.5 × `git ls-files -co --exclude-standard`',
    `${duration(many.seconds)}, limit ${duration(limit)} (${duration(few.seconds)} + 1.5 × ${duration(git.seconds)})`,
    many.seconds <= limit,
  );
}

export const scale: Group = async ({ runs = 11, million }) => {
  const [small, large] = [await jobRepository(), await jobRepository(100_000)];
  const rows = [
    atMostTimes('`run` at 100,000 files, against 1,000', 1.3, ...(await compareRuns(small, large, runs))),
    await compareLists(small, large, runs),
  ];
  const measure = '`run` at 1,000,000 files (in the index; one checked out), against 1,000';
  if (!million) return [...rows, skipped(measure, 'none', 'needs --million')];
  const [huge, baseline] = await compareRuns(small, await jobRepository(1_000_000, true), runs);
  return [...rows, reported(measure, ratio(huge.seconds, baseline.seconds))];
};
