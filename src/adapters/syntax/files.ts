// Names the WebAssembly files that the build ships and the parsers load.
import { basename } from 'node:path';
import { LANGUAGES } from '../../core/syntax/languages';

export const RUNTIME = 'web-tree-sitter/web-tree-sitter.wasm';

/** The WebAssembly that the package ships, each as PACKAGE/FILE. */
export const PARSER_FILES = [RUNTIME, ...LANGUAGES.map(({ grammar }) => grammar)];

/** Where the build puts them, from the package's root. */
export const PARSERS_FOLDER = 'dist/parsers';

/** They are shipped compressed with Brotli, to about a tenth of their size. */
export const shippedName = (file: string): string => `${basename(file)}.br`;
