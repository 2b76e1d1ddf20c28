// Parses source text with tree-sitter, and keeps the last few trees.
import { readFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { brotliDecompressSync } from 'node:zlib';
import { Language as Grammar, Parser, type Tree } from 'web-tree-sitter';
import { keepBlocks } from '../../core/syntax/components';
import type { Language, SyntaxNode } from '../../core/syntax/language';
import { RUNTIME } from './files';

/** Recovering from errors can take a parser quadratic time. */
const PATIENCE_MS = 5000;
/** Several gates read the two texts of each changed file. A tree takes about a hundred times its text's memory. */
const KEPT_TREES = 32;
const KEPT_CHARS = 1_000_000;

type Locate = (file: string) => string;

async function readWasm(path: string): Promise<Buffer<ArrayBuffer>> {
  const bytes = await readFile(path);
  return path.endsWith('.br') ? brotliDecompressSync(bytes, { chunkSize: 1 << 20 }) : bytes;
}

// tree-sitter has one WebAssembly instance for the whole process.
let runtime: Promise<boolean> | undefined;
const grammars = new Map<string, Promise<Grammar | undefined>>();

/** False where WebAssembly cannot reserve its memory, as under `ulimit -v`. */
async function startRuntime(locate: Locate): Promise<boolean> {
  const wasmBinary = await readWasm(locate(RUNTIME));
  // V8 would spend seconds optimising a grammar's huge lexer, and Node would wait for that before it exits.
  setFlagsFromString('--liftoff-only');
  return Parser.init({ wasmBinary, printErr: () => undefined }).then(
    () => true,
    () => false,
  );
}

async function loadGrammar(file: string, locate: Locate): Promise<Grammar | undefined> {
  if (!(await (runtime ??= startRuntime(locate)))) return undefined;
  const bytes = await readWasm(locate(file));
  return Grammar.loadSync(new WebAssembly.Module(bytes));
}

function parseText(grammar: Grammar, text: string): Tree | null {
  const deadline = Date.now() + PATIENCE_MS;
  const parser = new Parser();
  try {
    parser.setLanguage(grammar);
    return parser.parse(text.endsWith('\n') ? text : `${text}\n`, null, {
      progressCallback: () => Date.now() > deadline,
    });
  } finally {
    parser.delete();
  }
}

/** Newest first. A null tree records that the parser gave up, so that nobody waits for it again. */
const recent: { grammar: Grammar; text: string; tree: Tree | null }[] = [];

/** The tree is valid until the next call, which may free it. So a caller must not await while it reads. */
function cachedTree(grammar: Grammar, text: string): Tree | null {
  const at = recent.findIndex((entry) => entry.grammar === grammar && entry.text === text);
  const [entry = { grammar, text, tree: parseText(grammar, text) }] = at < 0 ? [] : recent.splice(at, 1);
  recent.unshift(entry);
  const keptChars = (): number => recent.reduce((sum, kept) => sum + kept.text.length, 0);
  while (recent.length > KEPT_TREES || (recent.length > 2 && keptChars() > KEPT_CHARS)) recent.pop()?.tree?.delete();
  return entry.tree;
}

export async function parse<T>(
  language: Language,
  original: string,
  locate: Locate,
  reader: (root: SyntaxNode, text: string) => T,
): Promise<T | undefined> {
  if (!grammars.has(language.grammar)) grammars.set(language.grammar, loadGrammar(language.grammar, locate));
  const grammar = await grammars.get(language.grammar);
  if (!grammar) return undefined;

  // Some grammars stumble over a BOM, CRLF or a missing last newline. Removing those moves no line.
  const text = original.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  try {
    const tree = cachedTree(grammar, language.isEmbedded ? keepBlocks(text, 'script') : text);
    return tree ? reader(tree.rootNode, text) : undefined;
  } catch (error) {
    // The parser ran out of memory, or the tree is nested deeper than the stack allows.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) return undefined;
    throw error;
  }
}
