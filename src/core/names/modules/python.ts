// Finds the file or package that a Python import names.
import { baseName, folderOf } from '../../text/paths';
import { PYTHON_MODULES } from '../builtins/python';
import { wordSet, type Use } from '../facts';
import { byNearness, type Project } from '../project';
import { FOREIGN, missing, type Referent } from '../target';
import { endsWithPath, filesAbove, filesEndingWith, foldersAbove, joinPath } from './paths';

const MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|environment\.ya?ml|.*requirements.*\.(txt|in))$/;
/** Distributions whose name does not hold the name that is imported. */
const DISTRIBUTIONS = new Map(
  Object.entries({
    PIL: 'pillow',
    bs4: 'beautifulsoup',
    cv2: 'opencv',
    sklearn: 'scikit_learn',
    skimage: 'scikit_image',
    fitz: 'pymupdf',
    MySQLdb: 'mysqlclient',
    bson: 'pymongo',
    gi: 'pygobject',
    google: 'protobuf',
    mpl_toolkits: 'matplotlib',
    rest_framework: 'djangorestframework',
    win32api: 'pywin32',
  }),
);
const ALWAYS_INSTALLED = wordSet('setuptools pkg_resources pip typing_extensions');

const filesOf = (stem: string): string[] =>
  [`${stem}/__init__.py`, `${stem}.py`, `${stem}/__init__.pyi`, `${stem}.pyi`].map((path) => joinPath(path));

/** The module or package at `stem`, which is a path without an extension. */
export function pythonModuleAt(project: Project, stem: string): Referent | undefined {
  const file = filesOf(stem).find((path) => project.paths().has(path));
  if (file) return { kind: 'module', paths: [file], folder: file.includes('__init__.') ? stem : undefined };
  if (project.folders().some((folder) => `${folder}/`.startsWith(`${stem}/`)))
    return { kind: 'module', paths: [], folder: stem };
  // An extension module, or one that a build writes.
  const isBuilt =
    /(^_|_pb2|version)/.test(baseName(stem)) ||
    project.inFolder(folderOf(stem)).some((path) => path.startsWith(`${stem}.`));
  return isBuilt ? FOREIGN : undefined;
}

/** The folders from which a top-level module of this name could be imported, likeliest first. */
function rootsHolding(project: Project, top: string, origin: string): string[] {
  const stems = [
    ...filesEndingWith(project, `${top}.py`, origin).map((path) => path.slice(0, -3)),
    ...filesEndingWith(project, `${top}/__init__.py`, origin).map(folderOf),
  ];
  const isRoot = (folder: string): boolean => folder === '.' || !project.paths().has(`${folder}/__init__.py`);
  const namespaces = [...foldersAbove(origin), 'src'].filter((root) =>
    project
      .folders()
      .some(
        (folder) =>
          `${folder}/`.startsWith(`${joinPath(root, top)}/`) &&
          project.inFolder(folder).some((path) => path.endsWith('.py')),
      ),
  );
  return [...new Set([...byNearness(stems, origin).map(folderOf), ...namespaces])].filter(isRoot);
}

function findPackage(project: Project, top: string, origin: string): Referent {
  const isLocal =
    project.named(`${top}.py`).length > 0 || project.folders().some((folder) => endsWithPath(folder, top));
  if (isLocal || top.startsWith('_') || ALWAYS_INSTALLED.has(top)) return FOREIGN;
  const lists = project
    .folders()
    .filter((folder) => baseName(folder) === 'requirements')
    .flatMap((folder) => project.inFolder(folder));
  const manifests = project.files([...filesAbove(project, origin, MANIFEST), ...lists]);
  const normalise = (text: string): string => text.toLowerCase().replace(/[-.]/g, '_');
  const listed = normalise(manifests.map(({ text }) => text).join('\n'));
  if ([top, DISTRIBUTIONS.get(top) ?? top, top.replaceAll('_', '')].some((name) => listed.includes(normalise(name))))
    return FOREIGN;
  const listsDependencies = manifests.some(
    ({ path, text }) => !/pyproject|setup/.test(path) || /dependencies|install_requires|^\[project\]/m.test(text),
  );
  return missing(listsDependencies ? 'likely' : 'possible', {
    manifest: manifests[0]?.path ?? 'requirements.txt',
    owner: top,
  });
}

export function findPythonModule(project: Project, { name, path: origin }: Use): Referent {
  const [, dots = '', dotted = ''] = /^(\.*)(.*)/s.exec(name) ?? [];
  const [top = ''] = dotted.split('.');
  if (!dots && PYTHON_MODULES.has(top)) return FOREIGN;
  const roots = dots ? [joinPath(folderOf(origin), '../'.repeat(dots.length - 1))] : rootsHolding(project, top, origin);
  const stems = roots.map((root) => joinPath(root, dotted.replaceAll('.', '/')));
  const found = stems.map((stem) => pythonModuleAt(project, stem)).filter((target) => target !== undefined);
  if (stems.length === 0) return findPackage(project, top, origin);
  // A namesake elsewhere in the repository may only be a script or a fixture, beside an installed package.
  const isReachable =
    dots !== '' || roots.some((root) => foldersAbove(origin).includes(root) || /(^|\/)(src|lib)$/.test(root));
  if (!isReachable || (found.length > 1 && !foldersAbove(origin).includes(roots[0] ?? ''))) return FOREIGN;
  // A plain module may put further ones into `sys.modules`.
  if (stems.some((stem) => project.paths().has(`${folderOf(stem)}.py`))) return FOREIGN;
  const isPackage = dots !== '' || roots.some((root) => project.paths().has(joinPath(root, top, '__init__.py')));
  return found[0] ?? missing(isPackage ? 'certain' : 'possible', { expected: stems.flatMap(filesOf) });
}
