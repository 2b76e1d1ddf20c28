// Finds the scripts and styles inside a Vue or Svelte component.

export const isComponent = (path: string): boolean => /\.(vue|svelte)$/i.test(path);

// An attribute may hold `>`, as in generic="T extends A<B>". Comments are matched so that blocks in them are passed over.
const BLOCK = /<!--[^]*?(?:-->|$)|(<(script|style)(?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?(?<!\/)>)([^]*?)(?:<\/\2\s*>|$)/g;

interface Block {
  start: number;
  content: string;
  /** The opening tag. */
  tag: string;
}

const blocksOf = (text: string, name: 'script' | 'style'): Block[] =>
  [...text.matchAll(BLOCK)].flatMap(({ index, 1: tag = '', 2: found, 3: content = '' }) =>
    found === name && !/\btype=["']?[\w/+]*json/.test(tag) ? { start: index + tag.length, content, tag } : [],
  );

/** Replaces all but line breaks with spaces. */
export const blankOut = (text: string): string => text.replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));

/** The text with all else blanked out, so that lines and columns stay true. */
export function keepBlocks(text: string, name: 'script' | 'style'): string {
  let kept = '';
  for (const { start, content } of blocksOf(text, name)) kept += blankOut(text.slice(kept.length, start)) + content;
  return kept + blankOut(text.slice(kept.length));
}

/** The extension that a component's scripts would have as a file of their own. */
export function scriptExtension(text: string): string {
  const [lang = 'js'] = blocksOf(text, 'script').flatMap(({ tag }) => /\slang=["']?(\w+)/.exec(tag)?.[1] ?? []);
  return lang === 'typescript' ? 'ts' : lang;
}
