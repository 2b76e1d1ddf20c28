// Implements the syntax effect. It loads the parsers on first use.
import { join } from 'node:path';
import { dataFormatOf } from '../../core/syntax/data';
import { languageOf } from '../../core/syntax/languages';
import type { Outline } from '../../core/syntax/outline';
import { faultsOf, outlineOf } from '../../core/syntax/read-tree';
import type { Syntax } from '../../effects/syntax';
import type { Context } from '../context';
import { PARSERS_FOLDER, shippedName } from './files';

/** In characters. Larger files are not written by hand, and their trees take hundreds of megabytes. */
const LARGEST = 2_000_000;
/** How many outlines to keep. One request asks for the same text when it gathers, and again at each gate. */
const REMEMBERED = 16;

/** `locate` turns PACKAGE/FILE into a path. */
export function createSyntax(locate: (file: string) => string): Syntax {
  const recent: { path: string; text: string; outline: Promise<Outline | undefined> }[] = [];
  const outline: Syntax['outline'] = async (path, text) => {
    const language = languageOf(path, text);
    if (!language || text.length > LARGEST) return undefined;
    const known = recent.find((entry) => entry.path === path && entry.text === text);
    if (known) return known.outline;
    const parsed = import('./parse.lazy').then(({ parse }) =>
      parse(language, text, locate, (root, parsedText) => outlineOf(root, language, parsedText)),
    );
    recent.unshift({ path, text, outline: parsed });
    recent.splice(REMEMBERED);
    return parsed;
  };
  return {
    outline,
    async readTree(path, text, reader) {
      const language = languageOf(path, text);
      if (!language || text.length > LARGEST) return undefined;
      return (await import('./parse.lazy')).parse(language, text, locate, (root) => reader(root, language));
    },
    async faults(path, text, earlier = text) {
      const format = text.length > LARGEST ? undefined : dataFormatOf(path);
      if (format) return (await import('./data.lazy')).faultsIn(format, text, earlier);
      const language = languageOf(path, text);
      if (!language || text.length > LARGEST) return undefined;
      const { parse } = await import('./parse.lazy');
      return parse(language, text, locate, (root, parsedText) => faultsOf(root, language, parsedText));
    },
  };
}

let installed: Syntax | undefined;

export function installedSyntax({ packageRoot }: Context): Syntax {
  return (installed ??= createSyntax((file) => join(packageRoot, PARSERS_FOLDER, shippedName(file))));
}
