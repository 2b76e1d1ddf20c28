// Tells what kind of file a path names, from Linguist's list of languages.
import { baseName } from '../text/paths';
import { listKnownLanguages, type KnownLanguage } from './linguist.static';

export type FileType = KnownLanguage['type'];

/** Where languages share an extension and Linguist would look at the content, the one that is usually meant. */
const USUAL: Record<string, string> = {
  '.md': 'Markdown',
  '.txt': 'Text',
  '.h': 'C',
  '.rs': 'Rust',
  '.ts': 'TypeScript',
  '.fs': 'F#',
  '.r': 'R',
  '.ex': 'Elixir',
  '.pl': 'Perl',
  '.sql': 'SQL',
  '.html': 'HTML',
  '.json': 'JSON',
  '.yml': 'YAML',
  '.yaml': 'YAML',
};
const CODE_MARKUP = ['CSS', 'SCSS', 'Sass', 'Less', 'Stylus', 'Vue', 'Svelte', 'Astro'];

let index: Map<string, KnownLanguage[]> | undefined;

function lookUp(key: string): KnownLanguage[] | undefined {
  if (index) return index.get(key);
  index = new Map();
  for (const language of listKnownLanguages()) {
    const { extensions = [], filenames = [], interpreters = [] } = language;
    const keys = [
      ...extensions.map((extension) => extension.toLowerCase()),
      ...filenames.map((name) => `/${name}`),
      ...interpreters.map((name) => `!${name}`),
    ];
    for (const one of keys) index.set(one, [...(index.get(one) ?? []), language]);
  }
  return index.get(key);
}

/** In lower case, with the dot. Empty if there is none. */
export const dottedExtension = (path: string): string => /\.[^./]+$/.exec(path)?.[0].toLowerCase() ?? '';

/** The languages that a file may be in, by its name, or failing that by the shebang of `text`. */
export function possibleLanguages(path: string, text = ''): KnownLanguage[] {
  const named = lookUp(`/${baseName(path)}`);
  if (named) return named;
  const extension = dottedExtension(path);
  const sharing = lookUp(extension);
  if (!sharing) {
    const interpreter = /^\ufeff?#!\s*(?:\S*\/)?(?:env\s+(?:-\S+\s+|\w+=\S*\s+)*)?([a-z-]+)/.exec(text)?.[1];
    return lookUp(`!${interpreter}`)?.slice(0, 1) ?? [];
  }
  const usual = sharing.filter(({ name, extensions }) =>
    USUAL[extension] ? name === USUAL[extension] : extensions?.[0] === extension,
  );
  return usual.length > 0 ? usual : sharing;
}

/** Undefined for a name that Linguist does not know. */
export function fileTypeOf(path: string, text?: string): FileType | undefined {
  const types = possibleLanguages(path, text).map(({ type }) => type);
  return types.includes('programming') ? 'programming' : types[0];
}

/** True for a program, a style sheet, a component or SQL. */
export const isCodeFile = (path: string, text?: string): boolean =>
  possibleLanguages(path, text).some(
    ({ name, type }) => type === 'programming' || [...CODE_MARKUP, 'SQL'].includes(name),
  );

/** True if two paths name files of one language, as a.yml and a.yaml do. So do a.c and a.h. */
export function shareLanguage(path: string, other: string): boolean {
  const languages = possibleLanguages(path);
  return possibleLanguages(other).some((language) => languages.includes(language));
}
