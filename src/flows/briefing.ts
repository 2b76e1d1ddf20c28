import { estimateTokens } from '../core/exchange';
import type { Scope } from '../core/policy/scope';
import type { Templates } from '../core/prompt/build';
import type { Named } from '../core/prompt/tags';
import { showPath } from '../core/quoting';
import { RULES_FILE, rulesPathsFor } from '../core/rules';
import type { ShownFile, View } from '../core/session';
import type { Settings } from '../core/settings';
import type { Can } from '../effects';
import type { Request, Words } from './request';

/** A server that does not say how large its window is, is mostly a hosted one with a large window. */
const UNKNOWN_WINDOW = 32_768;

/** What every request of one command shares. */
export interface Briefing {
  scope: Scope;
  settings: Settings;
  templates: Templates;
  /** The project's rules for these files. */
  rulesFor(files: readonly Pick<ShownFile, 'path' | 'readOnly'>[]): Promise<Named[]>;
}

/** Without `post`, the window is agent.context. */
export async function briefingFor(
  fx: Can<'read' | 'template'> & Partial<Can<'post'>>,
  settings: Settings,
): Promise<Briefing> {
  const [scope, templates] = await Promise.all([fx.read.scope(), fx.template.load()]);
  const known = new Map<string, Promise<Named[]>>();

  async function load(path: string): Promise<Named[]> {
    const file = await fx.template.rules(path, settings.rules !== undefined);
    if (!file || !path.endsWith(RULES_FILE)) return file ? [file] : [];
    const window = settings.context ?? (await fx.post?.window()) ?? UNKNOWN_WINDOW;
    if (estimateTokens(file.text) <= window / 8) return [file];
    fx.ui.warn(`left out ${showPath(path)}, which would take over an eighth of the window of ${window} tokens`);
    return [];
  }

  async function rulesFor(files: Parameters<Briefing['rulesFor']>[0]): Promise<Named[]> {
    const paths = rulesPathsFor(
      settings.rules,
      files.filter(({ readOnly }) => !readOnly).map(({ path }) => path),
    );
    for (const path of paths) if (!known.has(path)) known.set(path, load(path));
    return (await Promise.all(paths.map((path) => known.get(path) ?? []))).flat();
  }
  return { scope, settings, templates, rulesFor };
}

export async function requestFor({ rulesFor, ...briefing }: Briefing, words: Words, view: View): Promise<Request> {
  // A file that is shown anyway, as one that the model is to edit, is not sent twice.
  const isShown = ({ path }: Named): boolean => view.files.some((file) => file.path === path && !file.ranges);
  return { ...briefing, ...words, view, rules: (await rulesFor(view.files)).filter((file) => !isShown(file)) };
}
