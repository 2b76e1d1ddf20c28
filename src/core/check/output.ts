// Picks from a check's output what a model or a person needs to read.
const BUDGET = 3000;
const LONGEST_LINE = 300;
const LEAD = 2;
const TAIL = 8;

export const ANSI = /\x1b\[[0-9;?]*[ -/]*[@-~]/g;
const LIBRARY_FRAME = /^\s*(at .*(node:|node_modules)|File ".*(site-packages|\/lib\/python))/;
export const TROUBLE = /error|fail|assert|expect|exception|panic|traceback|not ok|✖|●|^E /i;
/** Beside a failure, pytest's warnings name files and words that have nothing to do with it. */
const WARNINGS = /^=+ warnings summary =+\r?\n(?:(?!=).*\r?\n)*/m;
const FAILURES = /^=+ (?:FAILURES|ERRORS) =+\r?$/m;

/** A test that passed, as TAP, jest, mocha, go, cargo and pytest print it. */
export const PASSED =
  /^(?:[ \t]*(?:ok \d+ |[✓✔] |--- PASS: |PASS \S)|=== RUN |test \S+ \.\.\. ok\b|\S{1,200}::.{0,200} PASSED\b).*\r?\n/gm;

/** Lines of one shape differ only in their numbers. After a few, they must not crowd out the real failure. */
export const shapeOf = (line: string): string => line.slice(0, 200).replace(/\b[\da-f-]{8,}\b|\d+/g, '');
export const MOST_REPEATS = 3;

/** The output without its colours, and without what it says of anything but the failure. */
export function withoutAsides(output: string): string {
  const plain = output.replace(ANSI, '');
  const rest = (FAILURES.test(plain) ? plain.replace(WARNINGS, '') : plain).replace(PASSED, '');
  return TROUBLE.test(rest) ? rest : plain;
}

/** What matters in a failed check's output: the end, then the lines from each sign of trouble on. */
export function essenceOf(output: string): string {
  const lines = withoutAsides(output)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !LIBRARY_FRAME.test(line.slice(0, LONGEST_LINE)))
    .map((line) => line.slice(0, LONGEST_LINE));
  const kept = new Set<number>();
  let room = BUDGET;
  const keep = (index: number): void => {
    const line = lines[index];
    if (line === undefined || kept.has(index) || line.length >= room) return;
    kept.add(index);
    room -= line.length + 1;
  };
  const last = lines.length - 1;
  for (let index = last; index > last - TAIL && room > BUDGET / 2; index -= 1) keep(index);
  const repeats = new Map<string, number>();
  const troubles = lines.flatMap((line, at) => {
    if (!TROUBLE.test(line)) return [];
    const seen = repeats.get(shapeOf(line)) ?? 0;
    repeats.set(shapeOf(line), seen + 1);
    return { at, isRepeat: seen >= MOST_REPEATS };
  });
  for (const { at } of troubles.sort((a, b) => Number(a.isRepeat) - Number(b.isRepeat)))
    for (let index = at - LEAD; index <= at + TAIL; index += 1) keep(index);
  for (let index = last; index >= 0 && room > LONGEST_LINE; index -= 1) keep(index);
  return [...kept]
    .sort((a, b) => a - b)
    .map((index) => (index === 0 || kept.has(index - 1) ? '' : '[…]\n') + lines[index])
    .join('\n');
}

export const describeCheck = ({ summary, output }: { summary: string; output: string }): string =>
  `${summary}\n${essenceOf(output)}`.trim();

/** The text without what differs between any two runs: durations, times of day, addresses and thread ids. */
export const withoutNoise = (output: string): string =>
  output.replace(
    /duration_ms:? [\d.]+|\d\d[:_]\d\d[:_]\d\d[\d._]*|\d[\d.]{0,20} ?m?s\b|0x[\da-f]{6,}|(?<=' )\(\d+\)/gi,
    '',
  );
