// Judges how far a check's result speaks of the change: whether a pass tested it, and whether a failure is its fault.
import { roleOf } from '../locate/roles';
import { baseName, folderOf } from '../text/paths';
import { somePaths } from '../text/wording';
import { withoutNoise } from './output';
import { failedTests, testId, type CheckResult } from './result';

export function doubtsOfPass({ passed, tests, unread = [] }: CheckResult): string[] {
  if (!passed) return [];
  if (tests && tests.passed + tests.failed === 0) return ['the check passed, but it ran no test'];
  const code = unread.filter((path) => ['code', 'test'].includes(roleOf(path)));
  return code.length > 0
    ? [`the check passed without reading ${somePaths(code)}: it does not cover that, or it ran another copy`]
    : [];
}

/** Where the runner names the tests, passing ones and line numbers may differ. Otherwise the whole output counts. */
function signatureOf(result: CheckResult): string {
  const failed = failedTests(result).map(testId).sort();
  const lines = withoutNoise(result.output).split('\n');
  const telling =
    failed.length > 0 ? lines.filter((line) => /error|assert|expect|receiv|actual|^E |left|right/i.test(line)) : lines;
  return [result.summary, ...failed, ...telling.map((line) => line.replace(/(:|line )\d+/g, '')).sort()].join('\n');
}

export const failsAlike = (a: CheckResult, b: CheckResult): boolean =>
  !a.passed && !b.passed && signatureOf(a) === signatureOf(b);

/** Code reaches these files by a package's name, or by none. */
const ENTRY_POINT = /^(index|main|lib|mod|__init__|conftest)$/;

export const moduleName = (path: string): string => baseName(path).replace(/\..*/, '');

/** Whether a file in which the check failed may use the changed one, going by the names that an import would hold. */
export function mayUse(failing: { path: string; text: string }, changed: string): boolean {
  const stem = moduleName(changed);
  const folder = baseName(folderOf(changed));
  if (failing.path === changed || ENTRY_POINT.test(stem) || roleOf(changed) !== 'code' || changed.endsWith('.rs'))
    return true;
  if (changed.endsWith('.go') && folderOf(changed) === folderOf(failing.path)) return true;
  return failing.text.includes(stem) || (!/^(\.|src|lib)$/.test(folder) && failing.text.includes(folder));
}

const DENIED_WRITE = /Read-only file system|\bEROFS\b|Operation not permitted/i;
const DENIED_NETWORK =
  /Network is unreachable|\b(ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED)\b|Connection refused|name resolution|Name or service not known|(Could not|Couldn't) (resolve|connect)|Failed to connect|UnknownHost|fetch failed/i;

/** Names the setting that would allow what the output complains of. */
export function sandboxAdvice(output: string, hasNetwork: boolean): string {
  return [
    DENIED_WRITE.test(output)
      ? '; the sandbox lets it write only in the checkout, and agent.checkWrites names more folders'
      : '',
    !hasNetwork && DENIED_NETWORK.test(output) ? '; the sandbox has no network, unless agent.sandbox is network' : '',
  ].join('');
}
