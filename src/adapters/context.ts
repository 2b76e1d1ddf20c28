// What every adapter is given: the settings, the environment and the terminal.
import type { Environment, Origins, Settings } from '../core/settings';
import type { Ui } from '../effects/ui';

/** What the command line hands to every adapter. */
export interface Context {
  settings: Settings;
  origins: Origins;
  env: Environment;
  ui: Ui;
  /** Where the user stands, as an absolute path. */
  cwd: string;
  /** The installed package, which holds llm/ and dist/. */
  packageRoot: string;
  /** `import()` for code outside the bundle, which the bundle's code cache cannot do by itself. */
  importModule(url: string): Promise<unknown>;
  /** Aborted by Ctrl-C. */
  signal: AbortSignal;
}
