// Loads what every prompt of one command shares: the scope, the templates and the project's rules.
import { estimateTokens } from '../../core/model/exchange';
import type { Scope } from '../../core/policy/scope';
import type { Templates } from '../../core/generate/prompt';
import type { Named } from '../../core/generate/tags';
import { showPath } from '../../core/text/quoting';
import { RULES_FILE, rulesPathsFor } from '../../core/view/rules';
import type { ShownFile } from '../../core/task/files';
import type { Settings } from '../../core/settings';
import type { Can } from '../../effects';

/** A server that does not say how large its window is, is mostly a hosted one with a large window. */
const UNKNOWN_WINDOW = 32_768;

/** What every request of one command shares. */
export interface PromptConfig {
  scope: Scope;
  settings: Settings;
  templates: Templates;
  /** The project's rules for these files. */
  rulesFor(files: readonly Pick<ShownFile, 'path' | 'readOnly'>[]): Promise<Named[]>;
}

/** Without `post`, the window is agent.context. */
export async function loadPromptConfig(
  fx: Can<'read' | 'template'> & Partial<Can<'post'>>,
  settings: Settings,
): Promise<PromptConfig> {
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

  async function rulesFor(files: Parameters<PromptConfig['rulesFor']>[0]): Promise<Named[]> {
    const paths = rulesPathsFor(
      settings.rules,
      files.filter(({ readOnly }) => !readOnly).map(({ path }) => path),
    );
    for (const path of paths) if (!known.has(path)) known.set(path, load(path));
    return (await Promise.all(paths.map((path) => known.get(path) ?? []))).flat();
  }
  return { scope, settings, templates, rulesFor };
}
