// Finds the files of the module that an import names, or tells that it is a dependency or missing.
import { baseName, folderOf, isWithin } from '../../text/paths';
import { GO_PACKAGES, RUBY_LIBRARIES } from '../builtins/others';
import { familyOf, type Dialect } from '../dialects';
import type { Use } from '../facts';
import type { Project } from '../project';
import { FOREIGN, missing, moduleOf, type Referent } from '../target';
import { findJavaScriptModule } from './javascript';
import { endsWithPath, filesAbove, filesEndingWith, joinPath } from './paths';
import { findPythonModule } from './python';
import { findRustModule } from './rust';

type Finder = (project: Project, use: Use) => Referent;

const findGoPackage: Finder = (project, { name, path }) => {
  const [manifest] = project.files(filesAbove(project, path, /^go\.mod$/).slice(0, 1));
  const own = /^\W?module\s+"?([^\s"]+)/m.exec(manifest?.text ?? '')?.[1];
  const required = Array.from(manifest?.text.matchAll(/([^\s"]+)"?\s+v\d/g) ?? [], ([, module = '']) => module);
  if (required.some((module) => isWithin(module, name) && !isWithin(module, own ?? ''))) return FOREIGN;
  if (manifest && own && isWithin(own, name)) {
    const folder = joinPath(folderOf(manifest.path), name.slice(own.length));
    const paths = project.inFolder(folder).filter((file) => file.endsWith('.go'));
    return paths.length > 0 ? moduleOf(...paths) : missing('certain', { expected: [folder] });
  }
  if (!manifest || GO_PACKAGES.has(name.replace(/\/.*/, '')) || project.named('go.work').length > 0) return FOREIGN;
  return missing('certain', { manifest: manifest.path, owner: name });
};

export const filesInPackage = (project: Project, name: string): string[] =>
  project
    .folders()
    .filter((folder) => endsWithPath(folder, name.replaceAll('.', '/')))
    .flatMap((folder) => project.inFolder(folder))
    .filter((path) => familyOf(path) === 'jvm');

const findJvmPackage: Finder = (project, { name, path }) => {
  const paths = filesInPackage(project, name);
  if (paths.length > 0) return moduleOf(...paths);
  // A static or nested import names a class.
  const [file] = filesEndingWith(project, `${name.replaceAll('.', '/')}.java`, path);
  const classes = project
    .facts(file ? [file] : [])
    .flatMap((facts) => facts.classes.filter((one) => name.endsWith(`.${one.name}`)));
  if (classes.length > 0) return { kind: 'instance', classes };
  const [top, ...words] = name.split('.').filter((word) => !/^[A-Z]/.test(word));
  if (/^(javax?|jdk|sun|kotlin|android|org\.(w3c|xml))\b/.test(name)) return FOREIGN;
  const isOwn = project.folders().some((folder) => `/${folder}/`.includes(`/${top}/${words[0]}/`));
  const manifests = isOwn
    ? []
    : project.files([
        ...filesAbove(project, path, /^pom\.xml$|\.gradle(\.kts)?$/),
        ...project.named('libs.versions.toml'),
      ]);
  // An artifact's name only resembles its packages, and it brings others with it.
  const telling = words.filter((word) => !/^(apache|google|github|common|core|util|api|io)$/.test(word));
  const isListed = manifests.some(({ text }) =>
    [...telling, ...(words.length === 0 ? [top ?? ''] : [])].some((word) => text.includes(word)),
  );
  return !manifests[0] || isListed ? FOREIGN : missing('possible', { manifest: manifests[0].path, owner: name });
};

const findHeader: Finder = (project, { name, path }) => {
  const header = name.slice(1, -1);
  const [file] = [joinPath(folderOf(path), header)]
    .filter((one) => project.paths().has(one))
    .concat(filesEndingWith(project, joinPath(header), path));
  if (file) return moduleOf(file);
  return name.startsWith('<') || /config|version|\.(inc|pb\.h)$/.test(header)
    ? FOREIGN
    : missing('possible', { expected: [joinPath(folderOf(path), header)] });
};

const findRubyFile: Finder = (project, { name, path }) => {
  const file = name.replace(/(\.rb)?$/, '.rb');
  if (name.startsWith('./')) {
    const expected = joinPath(folderOf(path), file);
    return project.paths().has(expected) ? moduleOf(expected) : missing('certain', { expected: [expected] });
  }
  const [found] = filesEndingWith(project, file, path);
  const top = name.replace(/\/.*/, '').toLowerCase();
  if (found || RUBY_LIBRARIES.has(top)) return found ? moduleOf(found) : FOREIGN;
  const manifests = project.files(filesAbove(project, path, /^Gemfile(\.lock)?$|\.gemspec$/));
  const isListed = manifests.some(({ text }) => text.replace(/[-_]/g, '').includes(top.replace(/[-_]/g, '')));
  return !manifests[0] || isListed ? FOREIGN : missing('likely', { manifest: manifests[0].path, owner: top });
};

/** `A.B` is in a file that ends with `A/B` and one of the suffixes. */
const dottedFinder =
  (...suffixes: string[]): Finder =>
  (project, { name, path }) => {
    const stem = name.replaceAll('.', '/');
    const [file] = suffixes.flatMap((suffix) => filesEndingWith(project, `${stem}${suffix}`, path));
    if (file) return moduleOf(file);
    const hasSiblings = stem.includes('/') && project.folders().some((folder) => endsWithPath(folder, folderOf(stem)));
    return hasSiblings && !/^(Data|Control|System|Text|Test)$/.test(baseName(folderOf(stem)))
      ? missing('possible')
      : FOREIGN;
  };

const FINDERS: Partial<Record<Dialect['family'], Finder>> = {
  js: findJavaScriptModule,
  python: findPythonModule,
  go: findGoPackage,
  rust: findRustModule,
  jvm: findJvmPackage,
  c: findHeader,
  ruby: findRubyFile,
  lua: dottedFinder('.lua', '/init.lua'),
  haskell: dottedFinder('.hs'),
};

export const findModule = (project: Project, family: Dialect['family'], use: Use): Referent =>
  FINDERS[family]?.(project, use) ?? FOREIGN;
