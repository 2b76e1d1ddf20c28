// Writes and parses a proposal's commit message and its trailers.
import { parseRecipe, type Recipe } from '../task/recipe';
import { OBJECT_ID } from '../session/schemas';
import { firstLine, shorten } from '../text/wording';

const SHORT_LINE = 100;
export const SUBJECT_LENGTH = 72;

export interface Trailers {
  model: string;
  base: string;
  branch: string;
  /** Orders proposals made within one second, which commit dates cannot. */
  time: string;
  /** Names the `each` job, and says whether it has finished. */
  job?: string;
  recipe?: Recipe;
}

export interface ParsedMessage extends Trailers {
  subject: string;
  instruction: string;
  /** The message without its trailers. */
  prose: string;
}

export const stampOf = (date: Date): string => date.toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');

/** `YYYYMMDD-HHMMSS-` and nine digits: milliseconds, then chance, so that parallel runs differ. */
export const newStamp = (): string => stampOf(new Date()) + String(Math.floor(Math.random() * 1e6)).padStart(6, '0');

export const shortLine = (text: string): string => shorten(firstLine(text), SHORT_LINE);

/** The instruction's first line if it is short, else its first sentence, else as many of its words as fit. */
export function subjectOf(instruction: string): string {
  const line = firstLine(instruction.slice(0, 4096));
  if (Array.from(line).length <= SUBJECT_LENGTH) return line;
  const start = Array.from(line)
    .slice(0, SUBJECT_LENGTH + 1)
    .join('');
  const cut = /^(.{20,}?\w\w)[.;!?] /u.exec(start) ?? /^(.{20,}[^\s,;:])[,;:]?\s/u.exec(start);
  return cut?.[1] ?? shorten(line, SUBJECT_LENGTH);
}

/** Subject and body. The body holds the instruction where the subject does not say the same. */
export function proseOf(message: string | undefined, instruction: string): string {
  const subject = message ? firstLine(message) : subjectOf(instruction);
  const rest = message?.trim().replace(/^[^\r\n]*/, '') ?? '';
  const said = [subject, message?.trim()].includes(instruction.trim());
  return [subject, rest.trim(), said ? '' : instruction.trim()].filter(Boolean).join('\n\n').replaceAll('\0', '');
}

/** One message for several commits: the first one's, and then what the others add. Those of one job share an instruction. */
export function squashedProse(steps: readonly Pick<ParsedMessage, 'prose' | 'instruction'>[]): string {
  const byInstruction = new Map<string, Set<string>>();
  for (const { instruction, prose } of steps)
    byInstruction.set(instruction, (byInstruction.get(instruction) ?? new Set<string>()).add(prose));
  const messages = Array.from(byInstruction, ([instruction, [prose = '', other]]) =>
    other === undefined && !prose.startsWith(`${subjectOf(instruction)} (`) ? prose : proseOf(undefined, instruction),
  );
  return [...new Set(messages)].join('\n\n');
}

/** The message of an ordinary commit, with the user's own trailer. */
export const forHistory = (prose: string, trailer: string | undefined, model: string): string =>
  `${[prose, ...(trailer ? [trailer.replaceAll('{model}', () => model)] : [])].join('\n\n')}\n`;

const instructionIn = (prose: string): string => prose.replace(/^[^\n]*/, '').trim() || firstLine(prose);

/** A recipe that says no more than the commit does is left out. */
function recipeLines(prose: string, { instruction, files, fix }: Recipe): string[] {
  const own = instruction === instructionIn(prose) ? undefined : instruction;
  return own === undefined && files.length === 0 && !fix
    ? []
    : [`Agent-Recipe: ${JSON.stringify({ instruction: own, files, fix })}`];
}

export function withTrailers(prose: string, { model, base, branch, time, job, recipe }: Trailers): string {
  const trailers = [
    // llama-server names a model by its file's path, which a push should not publish.
    `Agent-Model: ${shortLine(model.replace(/^(\/|[a-z]:\\).*[/\\](?=.)/i, '')) || 'unknown'}`,
    `Agent-Base: ${base}`,
    `Agent-Branch: ${branch}`,
    `Agent-Time: ${time}`,
    ...(job ? [`Agent-Job: ${job}`] : []),
    ...(recipe ? recipeLines(prose, recipe) : []),
  ];
  return `${prose}\n\n${trailers.join('\n')}\n`;
}

/** Reads from the last Agent-Model line on, so that nothing in an instruction can pose as a trailer. */
export function parseMessage(message: string): ParsedMessage | undefined {
  const start = message.lastIndexOf('\nAgent-Model: ');
  if (start < 0) return undefined;
  const trailers = message.slice(start);
  const base = /\nAgent-Base: ([^\n]*)/.exec(trailers)?.[1] ?? '';
  const branch = /\nAgent-Branch: ([^\n]*)/.exec(trailers)?.[1];
  if (!OBJECT_ID.test(base) || !branch) return undefined;
  const prose = message.slice(0, start).trim();
  const recipeText = /\nAgent-Recipe: ([^\n]*)/.exec(trailers)?.[1];
  let recipe: Recipe | undefined;
  return {
    model: /\nAgent-Model: ([^\n]*)/.exec(trailers)?.[1] ?? '',
    base,
    branch,
    time: /\nAgent-Time: ([^\n]*)/.exec(trailers)?.[1] ?? '',
    job: /\nAgent-Job: ([^\n]*)/.exec(trailers)?.[1],
    subject: firstLine(prose),
    // Read on demand: listing thousands of proposals needs neither.
    get recipe() {
      return recipeText === undefined ? undefined : (recipe ??= parseRecipe(recipeText));
    },
    get instruction() {
      return this.recipe?.instruction || instructionIn(prose);
    },
    prose,
  };
}
