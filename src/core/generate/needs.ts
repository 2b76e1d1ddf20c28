// The `NEED:` lines with which a model asks to see more code: how they are offered, and how they are read.
export interface Need {
  /** A `place` is a path, a part or a name. With `write`, the model says that the change needs that file. */
  kind: 'place' | 'uses' | 'grep' | 'write';
  text: string;
}

/** For a small model, which reads slowly and follows one rule best. */
export const BRIEF_OFFER = 'If the code to change is not shown, reply only "NEED: " and its name or path.';

export const BRIEF_QUESTION_OFFER = 'If the code in question is not shown, reply only "NEED: " and its name or path.';

export const FULL_OFFER = `Only some of the repository is shown. To see more first, reply with nothing but lines of these forms, as many as you need:
NEED: PATH (a file, or the names in a folder)
NEED: PATH:FIRST-LAST
NEED: PATH::NAME
NEED: NAME (its definition)
NEED: uses NAME (every line that holds it as a word)
NEED: grep TEXT (every line that holds this fixed text)`;

export const WRITE_OFFER =
  'Never make only a part of the change. If it needs a file that you may not write, reply only: NEED: write PATH';

const NEED = /^[-*`\s\d.]*NEED\**:(?:\*\*)?\s*(.*)$/;
const LONGEST_LINE = 1000;

const unwrap = (text: string): string => text.trim().replace(/^(\*\*|[`"'])(.+)\1$/, '$2');
const stripMarks = (text: string): string => text.replace(/^[*`"'\s]+|[*`"'\s]+$/g, '');

function needOn(line: string): string | undefined {
  const need = unwrap(NEED.exec(unwrap(line.slice(0, LONGEST_LINE).replace(/^\s*[-*] /, '')))?.[1] ?? '');
  // The text to search for may well end in a quote or a star.
  return (need.startsWith('grep ') ? need : stripMarks(need)) || undefined;
}

/** What an answer asks to see. One that also holds a block of code is an edit, and asks for nothing. */
export function needsIn(answer: string): string[] {
  const lines = answer.split(/\r?\n/).filter((line) => line.trim() !== '');
  const needs = lines.flatMap((line) => needOn(line) ?? []);
  const others = lines.length - needs.length - lines.filter((line) => line.startsWith('```')).length;
  const holdsCode = others > 0 && /^\s*(?:```|~~~|<{4}|<file|@@|\*\*\* )/m.test(answer);
  return holdsCode ? [] : [...new Set(needs)];
}

export function parseNeed(need: string): Need {
  const [, kind, text = ''] = /^(uses|grep|write) +(.+)$/.exec(need) ?? [];
  if (kind === 'grep') return { kind, text: unwrap(text) };
  if (kind === 'uses' || kind === 'write') return { kind, text: stripMarks(text.replace(/^of +/, '')) };
  return { kind: 'place', text: need };
}

/** Passes a streamed answer on without its `NEED:` lines. The answer must end with a line break. */
export function withoutNeeds(show: (text: string) => void): (chunk: string) => void {
  let [held, isPassing, hasCode] = ['', false, false];
  return (chunk) => {
    for (const piece of chunk.split(/(?<=\n)/)) {
      const isOver = piece.endsWith('\n');
      held += piece;
      hasCode ||= held.startsWith('```');
      const start = held.replace(/^[-*`\s\d.]*/, '').slice(0, 4);
      isPassing ||= hasCode || (isOver ? needOn(held.trimEnd()) === undefined : !'NEED'.startsWith(start));
      if (isPassing) show(held);
      if (isPassing || isOver) held = '';
      if (isOver) isPassing = false;
    }
  };
}
