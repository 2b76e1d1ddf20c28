import { readFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { Language as Grammar, Parser, type Tree } from 'web-tree-sitter';
import type { Language, SyntaxNode } from '../../core/syntax/language';
import { RUNTIME } from './files';

/** Recovering from errors can take a parser quadratic time. */
const PATIENCE_MS = 5000;

type Locate = (file: string) => string;

// tree-sitter has one WebAssembly instance for the whole process.
let runtime: Promise<boolean> | undefined;
const grammars = new Map<string, Promise<Grammar | undefined>>();

/** False where WebAssembly cannot reserve its memory, as under `ulimit -v`. */
async function startRuntime(locate: Locate): Promise<boolean> {
  const wasmBinary = await readFile(locate(RUNTIME));
  // V8 would spend seconds optimising a grammar's huge lexer, and Node would wait for that before it exits.
  setFlagsFromString('--liftoff-only');
  return Parser.init({ wasmBinary, printErr: () => undefined }).then(
    () => true,
    () => false,
  );
}

async function loadGrammar(file: string, locate: Locate): Promise<Grammar | undefined> {
  if (!(await (runtime ??= startRuntime(locate)))) return undefined;
  const bytes = await readFile(locate(file));
  return Grammar.loadSync(new WebAssembly.Module(bytes));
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

  // Some grammars stumble over a BOM, CRLF or a missing last newline. Mending those moves no line.
  const text = original.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const deadline = Date.now() + PATIENCE_MS;
  const parser = new Parser();
  let tree: Tree | null = null;
  try {
    parser.setLanguage(grammar);
    tree = parser.parse(text.endsWith('\n') ? text : `${text}\n`, null, {
      progressCallback: () => Date.now() > deadline,
    });
    return tree ? reader(tree.rootNode, text) : undefined;
  } catch (error) {
    // The parser ran out of memory, or the tree is nested deeper than the stack allows.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) return undefined;
    throw error;
  } finally {
    tree?.delete();
    parser.delete();
  }
}
