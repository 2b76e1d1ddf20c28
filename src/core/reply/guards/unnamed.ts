// Decides whether a code block with no file name is an edit, advice or a quotation.
import { refusal, textsOf, type Block, type Edit, type Unnamed } from '../edit';
import { fileFrom } from '../formats/json-lines';
import { isLoneClosingTag } from '../read/reasoning';
import type { Shown } from '../shown';
import { significant, stemOf } from '../text';

const COMMAND =
  /^(?:\$ |\.\/|(?:npm|npx|yarn|pnpm|node|pip3?|python3?|pytest|cargo|go|make|git|cd|docker|cabal|stack|curl)(?: (?![=:])|$))/;
const ILLUSTRATING =
  /\b(?:usage|example|outputs?|prints?|run|running|(?:use|call|try|test) (?:it|this|them)|you (?:will|should|'ll) (?:see|get))\b/i;
const INSTRUCTING = /\b(?:add|append|insert|replace|change|update[ds]?|put|paste|save|create|modify)\b/i;
const WRITES_FILES = /^(?:cat\b.*(?:<<|>)|sed -i|(?:git )?(?:mv|rm) (?!-r))/;
const TRACE = /^(?:Traceback \(|[\w.]*(?:Error|Exception): |error(?:\[\w+\]| TS\d+)?: |panic: )/;
const TREE_BRANCH = /^[│ ]*[├└]─/;

export const isShell = (language: string): boolean =>
  /^(?:sh|bash|zsh|fish|shell|console|terminal|shell-session|powershell|cmd)$/.test(language);

/** A command to run or a sample to look at, which the reply does not mean to be written anywhere. */
export function isAdvice({ lines, language, introduction }: Unnamed, shown: Shown): boolean {
  const content = significant(lines);
  const isScript = content[0]?.startsWith('#!') || content.some((line) => WRITES_FILES.test(line.slice(0, 200)));
  const sharedLines = (path: string): number => content.filter((line) => shown.holdsLine(path, line)).length;
  const reworksFile = shown.paths.some((path) => !/\.md$/.test(path) && sharedLines(path) * 3 > content.length);
  const mayBeNamed = /^# [a-z][\w-]*$/.test(introduction);
  if (isScript || reworksFile || mayBeNamed || lines.some(isLoneClosingTag)) return false;
  if (/^(?:output|log|console)$/.test(language)) return true;
  const instructs = INSTRUCTING.test(introduction);
  if (ILLUSTRATING.test(introduction) && !instructs) return true;
  const isPlain = /^(?:|text|txt|plaintext)$/.test(language);
  const isTree = content.length > 1 && content.slice(1).every((line) => TREE_BRANCH.test(line));
  const isRemark = isTree || TRACE.test(content[0] ?? '') || /\bcommit message\W*$/i.test(introduction.slice(-40));
  if (isPlain && isRemark && !instructs) return true;
  const isCommands = content.every((line) => COMMAND.test(line) || line.startsWith('#'));
  return isShell(language)
    ? isCommands || !instructs || /\b(?:run|install)\b/i.test(introduction)
    : isPlain && isCommands;
}

function linesWrittenBy(blocks: readonly Block[]): Set<string> {
  const texts = blocks.flatMap((block) =>
    block.kind === 'whole' ? block.lines : 'hunk' in block ? textsOf(block.hunk?.lines ?? []) : [],
  );
  return new Set(significant(texts));
}

function asOnlyFile({ lines, language }: Unnamed, shown: Shown): Edit | undefined {
  const [path, ...others] = shown.paths;
  if (path === undefined || others.length > 0) return undefined;
  const edit = fileFrom(lines, language, path, shown);
  const stems = new Set(significant(shown.document(path).lines).map(stemOf));
  const isRelated = edit.kind === 'whole' && significant(edit.lines).some((line) => stems.has(stemOf(line)));
  return isRelated ? { ...edit, guessed: true } : undefined;
}

/** Decides what each block without a name is. Undefined stands for advice and quotations, which change nothing. */
export function settleUnnamed(blocks: readonly Block[], shown: Shown): (Exclude<Block, Unnamed> | undefined)[] {
  const candidates = new Set(blocks.filter((block) => block.kind !== 'unnamed' || !isAdvice(block, shown)));
  let written: Set<string> | undefined;
  return blocks.map((block) => {
    if (block.kind !== 'unnamed') return block;
    if (!candidates.has(block)) return undefined;
    const edit = candidates.size === 1 ? asOnlyFile(block, shown) : undefined;
    if (edit) return edit;
    const repeated = (written ??= linesWrittenBy(blocks));
    const quotesReply = significant(block.lines).every((line) => repeated.has(line));
    const quotesFile =
      shown.paths.some((path) => shown.matcher(path).find(block.lines)) && !INSTRUCTING.test(block.introduction);
    return quotesReply || quotesFile
      ? undefined
      : refusal('the code block names no file; put the path on the line before it');
  });
}
