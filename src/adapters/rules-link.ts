// Follows a rules file that is a link, as AGENTS.md to CLAUDE.md often is.
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { rulesPathsFor } from '../core/view/rules';
import { kindAt } from './disk';

/** What the link leads to, if that is in the working tree. Any other path stays as it is. */
export function followLink(root: string, path: string): string {
  const file = join(root, path);
  if (kindAt(file) !== 'symlink' || !existsSync(file)) return path;
  const names = relative(realpathSync(root), realpathSync(file)).split(sep);
  const leaves = isAbsolute(names.join(sep)) || names.some((name) => ['..', '.git', ''].includes(name.toLowerCase()));
  return leaves ? path : names.join('/');
}

/** Whether the rules of a file's own folder, or of one above it, are a link to that file. */
export function linkedRulesMatcher(root: string, setting: readonly string[] | undefined): (path: string) => boolean {
  const targets = new Map<string, string>();
  const targetOf = (rules: string): string =>
    targets.get(rules) ?? targets.set(rules, followLink(root, rules)).get(rules) ?? rules;
  return (path) => rulesPathsFor(setting, [path]).some((rules) => targetOf(rules) === path);
}
