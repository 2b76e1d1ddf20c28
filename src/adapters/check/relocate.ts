// Where the checkout cannot be mounted over the working tree, turns absolute paths into the tree towards the checkout.
import { isAbsolute, relative, sep } from 'node:path';
import { literalPattern } from '../../core/text/patterns';

export function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return isAbsolute(file) && !isAbsolute(path) && path.split(sep)[0] !== '..';
}

export type Relocate = (text: string) => string;

/** `spellings` are the root's paths. A path into git's own folder is meant as it is written. */
export function relocator(spellings: readonly string[], checkout: string): Relocate {
  const roots = spellings.map(literalPattern).join('|');
  const pattern = new RegExp(`(?<=^|[\\s"'=:;,(!]|file://|-[IL])(?:${roots})(?![\\w.@+~-]|/\\.git(?![\\w-]))`, 'g');
  return (text) => text.replace(pattern, () => checkout);
}

/**
 * Python imports this at start-up. An editable install, in whatever environment and by whatever kind of finder, then
 * gives the checkout's modules, and the order of the import path stays as it was.
 */
export const siteCustomize = (root: string, checkout: string): string => `import os, sys

def _redirect(root, checkout):
    def twin(path):
        real = os.path.realpath(path) if isinstance(path, str) and os.path.isabs(path) else ""
        if (real + os.sep).startswith(root + os.sep):
            moved = checkout + real[len(root):]
            if os.path.exists(moved) or "site-packages" not in real:
                return moved
        return path

    class Finder:
        @classmethod
        def find_spec(cls, name, path=None, target=None):
            sys.path[:] = map(twin, sys.path)
            later = sys.meta_path[sys.meta_path.index(cls) + 1:] if cls in sys.meta_path else []
            for finder in later:
                spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                if spec is None:
                    continue
                if spec.has_location and twin(spec.origin) != spec.origin:
                    from importlib.util import spec_from_file_location
                    if not os.path.exists(twin(spec.origin)):
                        raise ModuleNotFoundError("No module named %r" % name, name=name)
                    return spec_from_file_location(name, twin(spec.origin))
                folders = list(spec.submodule_search_locations or [])
                if folders != list(map(twin, folders)):
                    spec.submodule_search_locations = list(map(twin, folders))
                return spec

    import functools
    twin = functools.lru_cache(None)(twin)
    here = os.path.dirname(__file__)
    sys.path[:] = [twin(entry) for entry in sys.path if entry != here]
    sys.meta_path.insert(0, Finder)

if sys.version_info[0] >= 3:
    _redirect(${JSON.stringify(root)}, ${JSON.stringify(checkout)})
    _own = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except ImportError:
        sys.modules["sitecustomize"] = _own
`;
