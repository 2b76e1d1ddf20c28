// Reads the file paths and positions out of a log, a stack trace or a compiler's output.

/** A path as the text spells it, but with forward slashes. */
export interface LogPlace {
  path: string;
  line?: number;
  column?: number;
  /** The index of the text's line that names it. */
  row: number;
  /** What follows it on that line, which in a compiler's output is the message. */
  rest: string;
}

const LONGEST_ROW = 2000;

const CHAR = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}\w./\\@~+$%-]`;
/** Chinese and Japanese prose has no space around a path, so other scripts count only at the start of a name in it. */
const OTHER_SCRIPT = String.raw`(?<=[/\\])\p{Lo}+`;
/** Routers put brackets in names: `[id]`, `[[...slug]]`, `(group)/`. Those around a whole path are not part of it. */
const BRACKETED = String.raw`\[{1,2}[\w.=-]{1,60}\]{1,2}|(?<![\w$])\([\w.-]{1,60}\)(?=[/\\\w])`;
const STEM = `(?:${CHAR}|${BRACKETED}|${OTHER_SCRIPT}){1,300}`;
const PATH = String.raw`(?:[A-Za-z]:)?${STEM}\.[A-Za-z]\w{0,9}(?![\w/\\])|${STEM}/[\w-]+|[A-Z][a-z]+file`;
/** `:7:3`, `:[7,3]`, `:(7,3)`, `(7,3)`, `: (7, 3)`, `#L7`, `", line 7`, ` on line 7`, `: line 7, col 3`. */
const POSITION = String.raw`(?::|(?:: ?)?[[(]|#L|:line |["':]?,? (?:on |at )?lines? )(?<line>\d{1,7})(?:(?::|, ?(?:col(?:umn)? )?)(?<column>\d{1,5}))?`;
const RANGE_END = String.raw`[\])]?(?:-(?:\(\d+,\d+\)|\d+))?`;
const PLACE = new RegExp(`(?<!${CHAR})(?<path>${PATH})(?:${POSITION}${RANGE_END})?`, 'gu');
/** ESLint and its like print a file's name once, and its positions indented below. */
const POSITION_ALONE = /^\s+(?:line )?(\d{1,7})(?::| +col )(\d{1,5})\s/i;

const numberOf = (digits: string | undefined): number | undefined => (digits ? Number(digits) : undefined);

/** Every place that the text names, in its order. The text must be free of colour codes. */
export function* placesInLog(text: string): Generator<LogPlace> {
  let heading: string | undefined;
  for (const [row, whole] of text.split('\n').entries()) {
    const own = whole.slice(0, LONGEST_ROW).trimEnd();
    const alone = POSITION_ALONE.exec(own);
    if (heading !== undefined && alone) {
      const rest = own.slice(alone[0].length).trim();
      yield { path: heading, line: Number(alone[1]), column: Number(alone[2]), row, rest };
      continue;
    }
    if (!/^\s/.test(own)) heading = undefined;
    if (!/[./]|file/.test(own)) continue;
    for (const { 0: match, index, groups = {} } of own.matchAll(PLACE)) {
      const path = (groups.path ?? '').replaceAll('\\', '/');
      const rest = own.slice(index + match.length).replace(/^[:\s]+/, '');
      if (groups.line === undefined && rest === '') heading = path;
      yield { path, line: numberOf(groups.line), column: numberOf(groups.column), row, rest };
    }
  }
}
