// GitHub Linguist's list of languages. The build replaces this module with its result, to keep start-up fast.
import * as linguist from 'linguist-languages';

export interface KnownLanguage {
  name: string;
  type: 'programming' | 'markup' | 'data' | 'prose';
  /** With the dot. The first is the usual one. */
  extensions?: readonly string[];
  filenames?: readonly string[];
  interpreters?: readonly string[];
}

export const listKnownLanguages = (): KnownLanguage[] =>
  Object.values<KnownLanguage>(linguist).map(({ name, type, extensions, filenames, interpreters }) => ({
    name,
    type,
    extensions,
    filenames,
    interpreters,
  }));
