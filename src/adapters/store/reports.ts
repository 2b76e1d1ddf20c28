// Keeps each proposal's report in the git directory, under the id of its last commit.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { messageOf } from '../../core/errors';
import type { Report } from '../../core/evaluate/report';
import { FORMAT_VERSION, report as reportSchema, storedVersion } from '../../core/session/schemas';
import type { Ui } from '../../effects/ui';
import { parseStored, privateFolder, replaceFile } from './stored';

const storedReport = z.object({ version: storedVersion, report: reportSchema });

const fileOf = (commonDir: string, commit: string): string => join(commonDir, 'agent', 'reports', `${commit}.json`);

/** A damaged report costs a warning, so that it never keeps the user from the proposal. */
export function readReport(commonDir: string, ui: Ui, commit: string): Report | undefined {
  const file = fileOf(commonDir, commit);
  if (!existsSync(file)) return undefined;
  try {
    const stored = { file, what: 'report', version: FORMAT_VERSION, remedy: 'delete it' };
    return parseStored(readFileSync(file, 'utf8'), storedReport, stored).report;
  } catch (error) {
    ui.warn(messageOf(error));
    return undefined;
  }
}

export function writeReport(commonDir: string, ui: Ui, commit: string, report: Report): void {
  try {
    privateFolder(commonDir, 'reports');
    replaceFile(fileOf(commonDir, commit), JSON.stringify({ version: FORMAT_VERSION, report }));
  } catch (error) {
    ui.warn(`could not store the report: ${messageOf(error)}`);
  }
}

export function forgetReports(commonDir: string, commits: readonly string[]): void {
  for (const commit of commits) rmSync(fileOf(commonDir, commit), { force: true });
}
