// Finds the file or package that a JavaScript or TypeScript import names.
import { parse } from 'jsonc-parser';
import { folderOf } from '../../text/paths';
import { NODE_MODULES } from '../builtins/javascript';
import type { Use } from '../facts';
import type { Project } from '../project';
import { FOREIGN, missing, moduleOf, type Referent } from '../target';
import { filesAbove, joinPath } from './paths';

const EXTENSIONS = ['ts', 'tsx', 'js', 'jsx', 'mjs', 'cjs', 'mts', 'cts', 'd.ts', 'json', 'vue', 'svelte'];
/** What a build writes is not in the repository. */
const BUILT =
  /(^|\/)(dist|build|out|target|node_modules|\.\w[^/]*|[^/]*generated[^/]*|\$types)(\/|$)|\.(node|wasm)$|\.gen\b/;

const readJson = (text: string): Record<string, unknown> => Object(parse(text.replace(/^\ufeff/, '')));

function candidatesFor(path: string, importer: string): string[] {
  const sources = /\.[cm]?jsx?$/.test(path)
    ? ['ts$2', 'tsx', 'd.$1ts'].map((end) =>
        path.replace(/\.([cm]?)js(x?)$/, end.startsWith('d') ? `.${end}` : `.$1${end}`),
      )
    : [];
  const added = [path, joinPath(path, 'index')].flatMap((stem) =>
    EXTENSIONS.map((extension) => `${stem}.${extension}`),
  );
  const all = [path, ...sources, ...added];
  // Declarations describe a module to TypeScript, and scripts never load them.
  const isDeclaration = (file: string): boolean => /\.d\.[cm]?ts$/.test(file);
  const isPreferred = (file: string): boolean =>
    /\.[cm]?tsx?$/.test(importer) ? /tsx?$/.test(file) : !isDeclaration(file);
  return [...all.filter(isPreferred), ...all];
}

const fileAt = (project: Project, path: string, importer: string): string | undefined =>
  candidatesFor(path, importer).find((candidate) => project.paths().has(candidate));

/** Follows `paths` and `baseUrl` in the nearest configurations. */
function findAliased(project: Project, { name, path: importer }: Use): Referent | undefined {
  for (const { path, text } of project.files(filesAbove(project, importer, /^[jt]sconfig.*\.json$/))) {
    const { baseUrl, paths }: { baseUrl?: unknown; paths?: unknown } = Object(readJson(text).compilerOptions);
    const base = joinPath(folderOf(path), typeof baseUrl === 'string' ? baseUrl : '.');
    for (const [pattern, places] of Object.entries(Object(paths))) {
      const prefix = pattern.replace(/\*.*/, '');
      if (pattern === prefix ? name !== pattern : !name.startsWith(prefix)) continue;
      const files = [places]
        .flat()
        .flatMap(
          (place) =>
            fileAt(project, joinPath(base, String(place).replace('*', name.slice(prefix.length))), importer) ?? [],
        );
      if (files[0] || prefix) return files[0] ? moduleOf(files[0]) : FOREIGN;
    }
    const file = baseUrl === undefined ? undefined : fileAt(project, joinPath(base, name), importer);
    if (file) return moduleOf(file);
  }
  return undefined;
}

function findPackage(project: Project, use: Use): Referent {
  const name = /^(@[\w.-]+\/)?[a-z\d][\w.-]*(?=\/|$)/i.exec(use.name)?.[0];
  if (!name || NODE_MODULES.has(name)) return FOREIGN;
  const manifests = project.files(filesAbove(project, use.path, /^(package\.json|deno\.jsonc?)$/));
  const types = `@types/${name.replace('@', '').replace('/', '__')}`;
  const isListed = manifests.some(({ text }) => {
    const manifest = readJson(text);
    const lists = Object.keys(manifest).filter((key) => /dependencies$|^imports$/i.test(key));
    return (
      manifest.name === name ||
      lists.some((key) => [name, types].some((one) => Object.hasOwn(Object(manifest[key]), one)))
    );
  });
  // A folder of that name may be a workspace, or a bundler's alias.
  if (
    isListed ||
    project
      .folders()
      .some((folder) => `/${folder}/`.includes(`/${name.replace(/^@.*\//, '')}/`) && !folder.includes('node_modules'))
  )
    return FOREIGN;
  return missing(manifests[0] ? 'likely' : 'possible', { manifest: manifests[0]?.path ?? 'package.json', owner: name });
}

export function findJavaScriptModule(project: Project, use: Use): Referent {
  if (!/^\.\.?(\/|$)/.test(use.name))
    return NODE_MODULES.has(use.name) ? FOREIGN : (findAliased(project, use) ?? findPackage(project, use));
  const path = joinPath(folderOf(use.path), use.name.replace(/[?#].*/, ''));
  const file = fileAt(project, path, use.path);
  if (project.paths().has(joinPath(path, 'package.json'))) return FOREIGN;
  if (file) return moduleOf(file);
  if (path.startsWith('..') || BUILT.test(joinPath(use.name).replace(/^(\.\.\/)+/, ''))) return FOREIGN;
  const isBuilt = /(^|\/)lib(\/|$)/.test(use.name) && project.inFolder(folderOf(path)).length === 0;
  return missing(isBuilt ? 'possible' : 'certain', { expected: candidatesFor(path, use.path) });
}
