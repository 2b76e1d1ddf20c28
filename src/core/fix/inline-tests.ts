// Finds the tests and assertions that stand in a source file, which a change without a model must leave alone.
import { rangeOf, type SyntaxNode } from '../syntax/language';
import type { LineRange } from '../text/lines';

const TEST_START =
  /^(?:(?:\w+\.)*(?:debug_|static_)?(?:assert|expect\s*\()|(?:describe|it|test|suite)\s*[.(]|if\b.*(?:import\.meta\.(?:vitest|main)|__name__|require\.main|\$0|\$PROGRAM_NAME)|(?:(?:pub|async|export) )*(?:def|fn|func|function|mod|class) _?(?:self_?)?[Tt]est|class \w+\(.*TestCase)/;
const TEST_MARK = /^(?:#\[(?:cfg\(test\)|(?:\w+::)?test\b)|@\w*Test\b|\[(?:Test|Fact|Theory)\b)/;

/** `lines` are the file's. Doctests are not listed: they stand in strings and comments. */
export function findInlineTests(root: SyntaxNode, lines: readonly string[]): LineRange[] {
  const found: LineRange[] = [];
  const visit = (parent: SyntaxNode): void => {
    let isMarked = false;
    for (const node of parent.namedChildren) {
      const { row, column } = node.startPosition;
      const start = lines[row]?.slice(column, column + 200) ?? '';
      // A block starts where its first statement does.
      const isBlock = /block|body/.test(node.type);
      if (!isBlock && (isMarked || TEST_MARK.test(start) || TEST_START.test(start))) found.push(rangeOf(node));
      else if (node.endPosition.row > row || isBlock) visit(node);
      // Rust's attributes are siblings of what they mark.
      isMarked = /attribute|comment/.test(node.type) && (isMarked || TEST_MARK.test(start));
    }
  };
  visit(root);
  return found;
}
