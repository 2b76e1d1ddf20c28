import type { Intent } from '../../intent';
import type { ShownTexts } from '../edit';
import type { FileChange, Problem } from '../result';

// What the examples in llm/ write.
const PATH = 'hello.py';
const LINES = /def say_hello\((?:self, )?name\):\s+print\("Hello", name\)\s+print\("Bye"\)/;

/** A small model may answer with the prompt's example, under the example's name or a real one. */
export function copiedExamples(changes: readonly FileChange[], files: ShownTexts, intent: Intent): Problem[] {
  if (intent.spells('say_hello')) return [];
  const isCopy = ({ path, text }: FileChange): boolean =>
    text !== null &&
    // A text about the format shows the example whole.
    !text.includes(`File: ${PATH}\n`) &&
    (LINES.test(text) || (path === PATH && text.includes('def say_hello(') && !intent.terms.has('hello'))) &&
    !files.get(path)?.includes('say_hello');
  return changes
    .filter(isCopy)
    .map(({ path }) => ({ path, reason: 'this is the example; change the given files instead' }));
}
