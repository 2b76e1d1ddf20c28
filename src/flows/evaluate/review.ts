// Evaluates a change that is in git already, whoever made it.
import type { CheckResult } from '../../core/check/result';
import type { FileDiff } from '../../core/evaluate/gate';
import type { Report } from '../../core/evaluate/report';
import type { Range } from '../../core/merge/tree';
import type { Inspected } from '../../core/policy/sending';
import type { Settings } from '../../core/settings';
import { pathsOf } from '../../core/task/changes';
import type { Can } from '../../effects';
import type { LoadedFile } from '../../effects/read';
import { changesOf } from '../proposal/proposals';
import { checkRange } from './check';
import { codebaseWith } from './codebase';
import type { EvaluateFx } from './evaluate';
import type { GateFx } from './gate';
import { buildReport, type GateSettings, type ReportOptions } from './gates';

const FILES_PER_READ = 100;

/** The changed text files of a range. Links, submodules and binary files have nothing for a gate to read. */
export async function diffsIn(fx: Can<'read'>, range: Range): Promise<FileDiff[]> {
  const paths = pathsOf(await changesOf(fx, range));
  const isReadable = (file?: Inspected<LoadedFile>): boolean => !file?.fault || file.fault === 'missing';
  const textOf = (file?: Inspected<LoadedFile>): string | undefined => (file && !file.fault ? file.text : undefined);
  const diffs: FileDiff[] = [];
  for (let at = 0; at < paths.length; at += FILES_PER_READ) {
    const batch = paths.slice(at, at + FILES_PER_READ);
    const [before, after] = await Promise.all([
      fx.read.loadFrom(range.base, batch),
      fx.read.loadFrom(range.commit, batch),
    ]);
    for (const [index, path] of batch.entries()) {
      if (isReadable(before[index]) && isReadable(after[index]))
        diffs.push({ path, before: textOf(before[index]), after: textOf(after[index]) });
    }
  }
  return diffs;
}

export async function reviewRange(
  fx: GateFx,
  range: Range,
  settings: GateSettings,
  { instruction = '', ...options }: ReportOptions & { instruction?: string } = {},
): Promise<{ report: Report; check?: CheckResult }> {
  const diffs = await diffsIn(fx, range);
  const input = { instruction, diffs, shown: [], codebase: codebaseWith(fx, diffs, range.commit) };
  return buildReport(fx, input, settings, options);
}

/**
 * Evaluates, as one, changes that have each passed the gates alone. Only what they do to one another can be news, so
 * the gates that read an instruction give doubts here.
 */
export async function reviewTogether(
  fx: EvaluateFx,
  range: Range,
  settings: Settings,
  instruction?: string,
): Promise<{ report: Report; check?: CheckResult }> {
  const runCheck = settings.check ? () => checkRange(fx, range) : undefined;
  return reviewRange(fx, range, settings, { instruction, runCheck, advisory: ['collateral', 'instruction', 'hollow'] });
}
