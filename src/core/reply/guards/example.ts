// Refuses a copy of the prompt's example, which a small model may send under the example's name or a real one.
import type { FileChange, Problem } from '../result';

// What the examples in llm/ write.
const PATH = 'hello.py';
const LINES = /def say_hello\((?:self, )?name\):\s+print\("Hello", name\)\s+print\("Bye"\)/;

export function copiedExamples(
  changes: readonly FileChange[],
  before: (path: string) => string,
  instruction: string,
): Problem[] {
  const isCopy = ({ path, text }: FileChange): boolean =>
    text !== null &&
    // A text about the format shows the example whole.
    !text.includes(`File: ${PATH}\n`) &&
    (LINES.test(text) || (path === PATH && text.includes('def say_hello(') && !/hello/i.test(instruction))) &&
    !(instruction + before(path)).includes('say_hello');
  return changes
    .filter(isCopy)
    .map(({ path }) => ({ path, reason: 'this is the example; change the given files instead' }));
}
