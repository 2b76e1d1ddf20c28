// Runs the requests of an `each` job, several at a time, and records each outcome.
import pMap from 'p-map';
import { filesByPath } from '../../../core/task/changes';
import { advance, type JobEvent, type JobProgress } from '../../../core/session/job';
import { whyUnsendable, type Inspected } from '../../../core/policy/sending';
import { showPath } from '../../../core/text/quoting';
import type { ShownFile } from '../../../core/task/files';
import { duration } from '../../../core/text/wording';
import type { Can } from '../../../effects';
import type { LoadedFile } from '../../../effects/read';
import { loadInBatches } from '../../view/batches';
import { asShown } from '../../view/gather';
import { workOnFile, type FileFx, type FileResult, type Job } from './file';
import { workOnPieces } from './pieces';

export type Failure = Extract<FileResult, { status: 'failed' }>;

function eventOf(result: FileResult): JobEvent {
  const { path, status } = result;
  if (status === 'changed')
    return { type: status, path, model: result.model, after: result.after, caveats: result.caveats };
  return status === 'failed' && result.partly ? { type: 'partly', path, ...result.partly } : { type: status, path };
}

/** Works through the files that have no outcome yet. After a fatal error it lets the requests in flight finish. */
export async function workThrough(fx: FileFx & Can<'read'>, job: Job, progress: JobProgress): Promise<Failure[]> {
  const { plan, log, meter, promptConfig } = job;
  const isDone = (path: string): boolean =>
    !progress.pending.has(path) && (progress.changed.has(path) || progress.unchanged.has(path));
  for (const path of plan.paths.filter(isDone))
    fx.ui.record({ path, status: progress.changed.has(path) ? 'changed' : 'unchanged', resumed: true });
  const left = plan.paths.filter((path) => !isDone(path));
  const failures: Failure[] = [];
  const started = Date.now();
  let finished = 0;
  let fatal: { error: unknown } | undefined;

  const status = (): string => {
    const seconds = (Date.now() - started) / 1000;
    const counts = `${plan.paths.length - left.length + finished}/${plan.paths.length} done, ${failures.length} failed`;
    if (finished === 0) return counts;
    const speed = Math.round(meter.report().usage.completionTokens / seconds);
    return `${counts}, ${speed} tokens/s, ${duration((seconds / finished) * (left.length - finished))} left`;
  };
  const spinner = fx.ui.progress(status());

  const parts = filesByPath(plan.parts ?? []);
  function workOn(file: ShownFile): Promise<FileResult> {
    const stored = progress.pending.get(file.path) ?? [];
    return plan.pieceChars ? workOnPieces(fx, job, file, stored, plan.pieceChars) : workOnFile(fx, job, file, stored);
  }

  async function settle(file: Inspected<LoadedFile>): Promise<void> {
    const { path } = file;
    const result: FileResult =
      file.fault || file.withheld
        ? { path, status: 'failed', error: { kind: 'policy', message: `${showPath(path)} ${whyUnsendable(file)}` } }
        : await workOn({ ...asShown(file, false), ranges: parts.get(path)?.ranges });
    await log.record(eventOf(result));
    advance(progress, eventOf(result));
    if (result.status === 'failed') failures.push(result);
    fx.ui.record(
      result.status === 'failed'
        ? { path, status: result.status, error: result.error }
        : { path, status: result.status },
    );
    finished += 1;
    spinner.update(status());
  }

  async function* untilFatal(): AsyncGenerator<Inspected<LoadedFile>> {
    for await (const file of loadInBatches(fx, plan.base, left)) {
      if (fatal) return;
      yield file;
    }
  }
  const guarded = (file: Inspected<LoadedFile>): Promise<unknown> =>
    settle(file).catch((error: unknown) => (fatal ??= { error }));
  await pMap(untilFatal(), guarded, { concurrency: promptConfig.settings.jobs }).finally(spinner.stop);
  if (fatal) throw fatal.error;
  return failures;
}
