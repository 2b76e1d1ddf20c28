// Finds the language servers on this machine without starting any, and installs the two that come from npm.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { SERVERS, type ServerLanguage } from '../../core/lsp/servers';
import type { Environment } from '../../core/settings';
import { placesFor } from '../../core/text/search-path';
import type { Context } from '../context';
import { cacheOf } from '../model/embedded/cache';
import { installPackages } from '../npm';
import { isProgram, isWindows } from '../programs';

type Place = Pick<Context, 'env'>;

/** Written last, so that an interrupted install is done again. */
const COMPLETE = 'installed';

const packageFolder = (packages: readonly string[], place: Place): string =>
  join(cacheOf(place).root, 'languages', packages.join('+'));

/** rustup puts a proxy on PATH whether or not a toolchain has the component. Gives the real program, if any. */
function behindRustup(program: string, env: Environment): string | undefined {
  const rustup = statSync(join(dirname(program), isWindows ? 'rustup.exe' : 'rustup'), { throwIfNoEntry: false });
  if (rustup?.ino !== statSync(program).ino && !/rustup(-init)?$/.test(realpathSync(program))) return program;
  const home = env.RUSTUP_HOME ?? join(env.HOME ?? homedir(), '.rustup');
  const [settings, toolchains] = [join(home, 'settings.toml'), join(home, 'toolchains')];
  if (!existsSync(settings) || !existsSync(toolchains)) return undefined;
  const chosen = env.RUSTUP_TOOLCHAIN ?? /^default_toolchain = "(.+)"/m.exec(readFileSync(settings, 'utf8'))?.[1];
  return readdirSync(toolchains)
    .filter((name) => chosen && name.startsWith(chosen))
    .map((name) => join(toolchains, name, 'bin', isWindows ? 'rust-analyzer.exe' : 'rust-analyzer'))
    .find(existsSync);
}

/** The folder of an installed npm server, or the path of a program. */
export function locateServer(language: ServerLanguage, place: Place): string | undefined {
  const { name, packages } = SERVERS[language];
  if (packages) return [packageFolder(packages, place)].find((folder) => existsSync(join(folder, COMPLETE)));
  return placesFor(name, place.env, isWindows)
    .filter(isProgram)
    .map((program) => (language === 'rust' ? behindRustup(program, place.env) : program))
    .find(Boolean);
}

export async function installServer(language: ServerLanguage, context: Context): Promise<void> {
  const { name, packages } = SERVERS[language];
  if (!packages || locateServer(language, context)) return;
  const folder = packageFolder(packages, context);
  context.ui.note(`installing ${packages.join(' and ')} in ${folder}`);
  await installPackages(context, { folder, packages, what: name });
  await writeFile(join(folder, COMPLETE), '');
}
