// Says which files hold the project's rules for the model.
import { baseName, folderOf, lineage } from '../text/paths';
import { plainPath } from '../policy/names';

export const RULES_FILE = 'AGENTS.md';

const namedRules = (setting: readonly string[] = []): string[] =>
  setting.filter((path) => path !== 'none').map((path) => path.replace(/^(\.\/)+/, ''));

/** The files that agent.rules names, or else each AGENTS.md from the root down to these files' folders. */
export function rulesPathsFor(setting: readonly string[] | undefined, writable: readonly string[]): string[] {
  if (setting) return [...new Set(namedRules(setting))];
  const folders = new Set(writable.map(folderOf).flatMap((folder) => (folder === '.' ? [] : lineage(folder))));
  return [RULES_FILE, ...[...folders].map((folder) => `${folder}/${RULES_FILE}`)];
}

/** Whether a file steers later requests. An AGENTS.md counts even when it is not sent, since other tools read it. */
export function rulesMatcher(setting: readonly string[] | undefined): (path: string) => boolean {
  const named = new Set(namedRules(setting).map(plainPath));
  return (path) => baseName(plainPath(path)) === plainPath(RULES_FILE) || named.has(plainPath(path));
}
