// The language servers that we know: which files each reads, and where it comes from.
import { baseName } from '../text/paths';

export const SERVER_LANGUAGES = ['python', 'typescript', 'go', 'rust', 'c'] as const;

export type ServerLanguage = (typeof SERVER_LANGUAGES)[number];

export interface ServerSpec {
  name: string;
  /** The pinned npm packages that `setup languages` installs. Without any, `name` is looked up on PATH. */
  packages?: string[];
  /** LSP's language identifier for each file extension. */
  languageIds: Record<string, string>;
  /**
   * The names of the other files that the server may see. Those that can name a program to run, such as
   * .cargo/config.toml, rust-toolchain.toml and .clangd, are left out on purpose.
   */
  supportFiles?: RegExp;
}

const identifiedAs = (id: string, extensions: string): Record<string, string> =>
  Object.fromEntries(extensions.split(' ').map((extension) => [extension, id]));

export const SERVERS: Record<ServerLanguage, ServerSpec> = {
  python: { name: 'pyright', packages: ['pyright@1.1.414'], languageIds: identifiedAs('python', 'py pyi') },
  typescript: {
    name: 'typescript-language-server',
    // Version 6 of the server needs Node 22.
    packages: ['typescript-language-server@5.1.3', 'typescript@5.9.3'],
    languageIds: {
      ...identifiedAs('typescript', 'ts mts cts'),
      ...identifiedAs('javascript', 'js mjs cjs'),
      tsx: 'typescriptreact',
      jsx: 'javascriptreact',
    },
    supportFiles: /\.json$/,
  },
  go: {
    name: 'gopls',
    languageIds: { go: 'go' },
    supportFiles: /^(go\.(mod|sum|work|work\.sum)|modules\.txt)$|\.[chs]$/,
  },
  rust: { name: 'rust-analyzer', languageIds: { rs: 'rust' }, supportFiles: /^Cargo\.(toml|lock)$/ },
  c: {
    name: 'clangd',
    languageIds: { c: 'c', ...identifiedAs('cpp', 'h cc cpp cxx hh hpp hxx') },
    supportFiles: /\.(inc|inl|def|ipp|tcc)$/,
  },
};

export const INSTALLABLE_LANGUAGES = SERVER_LANGUAGES.filter((language) => SERVERS[language].packages);

export function languageIdOf(language: ServerLanguage, path: string): string | undefined {
  const { languageIds } = SERVERS[language];
  const extension = /\.(\w+)$/.exec(path)?.[1] ?? '';
  return Object.hasOwn(languageIds, extension) ? languageIds[extension] : undefined;
}

export const serverLanguageOf = (path: string): ServerLanguage | undefined =>
  SERVER_LANGUAGES.find((language) => languageIdOf(language, path));

export const isReadByServer = (language: ServerLanguage, path: string): boolean =>
  languageIdOf(language, path) !== undefined || SERVERS[language].supportFiles?.test(baseName(path)) === true;
