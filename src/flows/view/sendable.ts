// Refuses or skips the files that may not be sent.
import { AgentError } from '../../core/errors';
import { choiceRefusal, policyError, type Scope } from '../../core/policy/scope';
import { whyUnsendable, type Inspected } from '../../core/policy/sending';
import { pathWord, showPath } from '../../core/text/quoting';
import { somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';

/** The error for files that the user asked for and that may not be sent. */
export function cannotSend(files: readonly Inspected[], remedy?: (path: string) => string): AgentError {
  const error = policyError(
    files.map((file) => ({
      path: file.path,
      reason: whyUnsendable(file) ?? '',
      hint: file.fault
        ? remedy?.(file.path)
        : `to pile it all the same, read-only, for send: git agent pile add --force ${pathWord(file.path)}`,
    })),
  );
  const unreadable = files.every(({ fault }) => fault === 'missing' || fault === 'unreadable');
  return unreadable ? new AgentError('usage', error.message, error.hints) : error;
}

export function reportSkipped({ ui }: Can<never>, skipped: readonly { path: string; reason?: string }[]): void {
  const groups = new Map<string | undefined, string[]>();
  for (const { path, reason } of skipped)
    groups
      .set(reason, groups.get(reason) ?? [])
      .get(reason)
      ?.push(path);
  for (const [reason, paths] of groups)
    ui.warn(`skipped ${somePaths(paths)}: ${paths.length > 1 ? 'each' : 'it'} ${reason}`);
}

/** The files that may be sent; it refuses the named ones that may not, and reports the rest. */
export function sendable<T extends Inspected>(
  fx: Can<never>,
  files: readonly T[],
  named: ReadonlySet<string>,
  force = false,
): Exclude<T, { fault: string }>[] {
  const mayGo = (file: Inspected): boolean => !file.fault && (force || !file.withheld);
  const unsendable = files.filter((file) => !mayGo(file));
  const refused = unsendable.filter(({ path }) => named.has(path));
  if (refused.length > 0) throw cannotSend(refused);
  // Git also lists tracked files that are deleted or outside a sparse checkout, and names that are not UTF-8.
  const worthSaying = unsendable.filter(({ path, fault }) => fault !== 'missing' || path.includes('\ufffd'));
  reportSkipped(
    fx,
    worthSaying.map((file) => ({
      path: file.path,
      reason: file.fault === 'missing' ? 'has a name that is not UTF-8' : whyUnsendable(file),
    })),
  );
  return files.filter((file): file is Exclude<T, { fault: string }> => mayGo(file));
}

/** For `run` and `each`, which know before any request that a named file may not be written. */
export function refuseUnwritable(scope: Scope, paths: Iterable<string>, named: ReadonlySet<string>): void {
  const refusals = [...paths].flatMap((path) => choiceRefusal(scope, path, named.has(path)) ?? []);
  if (refusals.length === 0) return;
  const { message, hints } = policyError(refusals);
  throw new AgentError('policy', message, [...hints, 'to send a file as read-only context, use --with']);
}

export const noMatch = (typed: readonly string[], hints: readonly string[] = []): AgentError =>
  new AgentError('nothing', `no file that can be sent matches ${typed.map(showPath).join(', ')}`, hints);
