// How well the gates tell wrong changes from right ones: reviews the recorded changes again, with no model.
import * as z from 'zod/mini';
import { execute, type Environment } from '../bench/support/execute';
import { markdownTable } from '../bench/support/tool';
import { withTrailers } from '../src/core/proposal/message';
import { report as reportSchema } from '../src/core/session/schemas';
import type { Report } from '../src/core/evaluate/report';
import type { Result } from './results';
import type { Task } from './task';

const BRANCH = 'recorded';

async function reviewAgain(task: Task, { patch, model }: Result, env: Environment): Promise<Report> {
  const { repository } = await task.prepare(env);
  const base = (await repository.git('rev-parse', 'HEAD')).trim();
  await repository.pipe(patch, 'apply', '--cached');
  const tree = (await repository.git('write-tree')).trim();
  const message = withTrailers(task.instruction ?? 'Fix', { model, base, branch: BRANCH, time: '' });
  await repository.git('branch', BRANCH, (await repository.pipe(message, 'commit-tree', '-p', base, tree)).trim());
  const { stdout } = await execute(['git', 'agent', 'review', '--json', BRANCH], repository);
  return z.object({ report: reportSchema }).parse(JSON.parse(stdout)).report;
}

export async function evidenceTable(
  tasks: readonly Task[],
  results: readonly Result[],
  env: Environment,
): Promise<string> {
  const reviewed: { verdict: Result['verdict']; report: Report }[] = [];
  for (const result of results.filter(({ verdict }) => verdict !== 'refused')) {
    const task = tasks.find(({ name }) => name === result.task);
    if (!task) continue;
    const report = await reviewAgain(task, result, env);
    for (const { gate, line, message } of [...report.findings, ...report.doubts])
      console.error(`${result.verdict} ${task.name}:${line} ${gate}: ${message}`);
    reviewed.push({ verdict: result.verdict, report });
  }
  const rows = (['wrong', 'solved'] as const).map((wanted) => {
    const reports = reviewed.filter(({ verdict }) => verdict === wanted).map(({ report }) => report);
    const found = reports.filter(({ findings }) => findings.length > 0);
    const doubted = reports.filter(({ findings, doubts }) => findings.length === 0 && doubts.length > 0);
    return [wanted, ...[reports, found, doubted].map(({ length }) => String(length))];
  });
  return markdownTable(['Change', 'Count', 'With a finding', 'With only doubts'], rows);
}
