import type { Files } from '../edit';
import type { FileChange, Problem } from '../result';

// What the example in llm/ asks for and gives.
const PATH = 'hello.py';
const LINES = ['def say_hello(name):', '    print("Hello", name)', '    print("Bye")'].join('\n');

/** A small model may answer with the prompt's example, under the example's name or a real one. */
export function copiedExamples(changes: readonly FileChange[], files: Files): Problem[] {
  const isCopy = ({ path, text }: FileChange): boolean =>
    text !== null &&
    (path === PATH ? text.includes('def say_hello(') : text.startsWith('import sys\n') && text.includes(LINES)) &&
    !files.get(path)?.includes('say_hello');
  return changes
    .filter(isCopy)
    .map(({ path }) => ({ path, reason: 'this is the example; change the given files instead' }));
}
