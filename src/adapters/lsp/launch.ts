// How each server is started: offline, and without running the project's code unless the user trusts it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import type { ServerLanguage } from '../../core/lsp/servers';
import type { Environment } from '../../core/settings';
import { spellingIn } from '../../core/text/search-path';
import { isWindows } from '../programs';
import type { Mirror } from './mirror';

export interface Launch {
  command: string;
  args: string[];
  env?: Environment;
  initializationOptions?: unknown;
  /** What `workspace/configuration` is answered from, by section. */
  settings?: Record<string, unknown>;
  /** How to get diagnostics that surely belong to the current text. */
  diagnostics: 'pull' | 'push' | 'tsserver';
  /** It answers wrongly until it reports that it has loaded the project. */
  reportsStatus?: boolean;
}

export interface LaunchSite {
  /** From `locateServer`. */
  location: string;
  /** The user's working tree. */
  root: string;
  mirror: Mirror;
  env: Environment;
  isTrusted: boolean;
}

function launchPyright({ location, root, mirror, env, isTrusted }: LaunchSite): Launch {
  const virtualenv = [env.VIRTUAL_ENV, join(root, '.venv'), join(root, 'venv')].find(
    (folder) => folder && existsSync(join(folder, 'pyvenv.cfg')),
  );
  // With `venv`, pyright reads the packages' files itself. The project's own config is not used: we choose the rules.
  const packages = virtualenv && { venvPath: dirname(virtualenv), venv: basename(virtualenv) };
  const config = { ...packages, extraPaths: ['src'], typeCheckingMode: 'standard' };
  writeFileSync(join(mirror.root, 'pyrightconfig.json'), JSON.stringify(config));
  const pathName = spellingIn(env, 'PATH', isWindows);
  const folders = [virtualenv && join(virtualenv, isWindows ? 'Scripts' : 'bin'), env[pathName]].filter(Boolean);
  return {
    command: process.execPath,
    args: [join(location, 'node_modules/pyright/langserver.index.js'), '--stdio'],
    // It would run the first python on PATH, and so that interpreter's .pth files.
    env: { [pathName]: isTrusted ? folders.join(delimiter) : location },
    diagnostics: 'pull',
  };
}

const launchTypeScript = ({ location }: LaunchSite): Launch => ({
  command: process.execPath,
  args: [join(location, 'node_modules/typescript-language-server/lib/cli.mjs'), '--stdio'],
  initializationOptions: {
    disableAutomaticTypingAcquisition: true,
    // Never the workspace's TypeScript. Plugins are looked up beside this one, where there are none.
    tsserver: { path: join(location, 'node_modules/typescript/lib/tsserver.js'), useSyntaxServer: 'never' },
  },
  settings: { implicitProjectConfiguration: { checkJs: true, target: 'ESNext' } },
  diagnostics: 'tsserver',
});

const launchGopls = ({ location }: LaunchSite): Launch => ({
  command: location,
  args: [],
  env: {
    GOPROXY: 'off',
    GONOPROXY: 'none',
    GOSUMDB: 'off',
    GOVCS: '*:off',
    GOTOOLCHAIN: 'local',
    GOPACKAGESDRIVER: 'off',
    GOWORK: undefined,
  },
  initializationOptions: { pullDiagnostics: true },
  diagnostics: 'pull',
});

const launchRustAnalyzer = ({ location, mirror, isTrusted }: LaunchSite): Launch => ({
  command: location,
  args: [],
  env: { CARGO_NET_OFFLINE: 'true', RUSTUP_AUTO_INSTALL: '0', CARGO_TARGET_DIR: join(mirror.root, '..', 'target') },
  initializationOptions: {
    checkOnSave: false,
    cachePriming: { enable: false },
    cargo: { buildScripts: { enable: isTrusted } },
    procMacro: { enable: isTrusted },
  },
  diagnostics: 'pull',
  reportsStatus: true,
});

/** The project's compilation database, led to the copy; or else one that knows only the `include` folders. */
function compileCommands({ root, mirror }: LaunchSite): string {
  const database = ['.', 'build'].map((folder) => join(root, folder, 'compile_commands.json')).find(existsSync);
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  if (database) return readFileSync(database, 'utf8').replaceAll(inJson(root), () => inJson(mirror.root));
  const includes = new Set(mirror.paths().map((path) => `-I${/^(.*\/)?include(?=\/)/.exec(path)?.[0] ?? '.'}`));
  // clangd takes a header's language from the nearest source file that is listed.
  const sources = mirror.paths().filter((path) => /\.c\w*$/.test(path));
  return JSON.stringify(
    sources.map((file) => ({ directory: mirror.root, file, arguments: ['clang', ...includes, '--', file] })),
  );
}

function launchClangd(site: LaunchSite): Launch {
  mkdirSync(join(site.mirror.root, 'build'), { recursive: true });
  writeFileSync(join(site.mirror.root, 'compile_commands.json'), compileCommands(site));
  return {
    command: site.location,
    // With no --query-driver, and no CLANGD_FLAGS that could add one, it runs no compiler.
    args: ['--background-index=false', '--clang-tidy=false', '--enable-config=false', '--log=error'],
    env: { CLANGD_FLAGS: undefined },
    diagnostics: 'push',
  };
}

export const LAUNCHERS: Record<ServerLanguage, (site: LaunchSite) => Launch> = {
  python: launchPyright,
  typescript: launchTypeScript,
  go: launchGopls,
  rust: launchRustAnalyzer,
  c: launchClangd,
};
