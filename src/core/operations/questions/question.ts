// A question about an instruction. A small model sees examples and no code, and a grammar holds it to the real answers.
import { anyOf } from '../../generate/hunk-grammar';
import type { Prompt } from '../../model/exchange';
import { baseName } from '../../text/paths';
import { codeWordsIn } from '../../text/patterns';

export interface Question {
  /** Each is an instruction and its answer. */
  examples: readonly (readonly [string, string])[];
  text: string;
  /** GBNF for the answer. */
  rule: string;
  fits(answer: string): boolean;
}

/** Yields each question, is given its answer, and ends with what they come to. */
export type Interview<T> = Generator<Question, T, string>;

export const promptOf = (system: string, { examples, text, rule }: Question): Prompt => ({
  system: system.trim(),
  history: examples.map(([user, reply]) => ({ user, reply })),
  user: text,
  grammar: `root ::= ${rule}\n`,
  parts: [],
});

/** `answers` pairs each possible answer with its meaning. Where there is no choice, nothing is asked. */
export function* choose<T>(
  examples: Question['examples'],
  text: string,
  answers: readonly (readonly [string, T])[],
): Interview<T | undefined> {
  const meanings = new Map(answers.toReversed());
  if (meanings.size < 2) return answers[0]?.[1];
  const rule = anyOf(answers.map(([answer]) => answer));
  return meanings.get(yield { examples, text, rule, fits: (answer) => meanings.has(answer) });
}

const PICK_EXAMPLES = [
  [
    'Move all the errors of rate.py to errors.py\nChoose from: Rate, FeeError, fee, VatError, levy',
    'chosen: FeeError, VatError',
  ],
] as const;

const WORD_EXAMPLES = [
  ['Move all the errors in rates to a new file, and update the imports', 'what moves: errors'],
  ['Put the functions that round a sum into a class', 'what moves: something else'],
] as const;

/** Asks for the definitions that an instruction describes: by a word of their names, as in "all the warnings", or one by one. */
export function* pickNames(
  instruction: string,
  path: string,
  names: readonly string[],
  mayBeAll: boolean,
): Interview<string[]> {
  if (names.length < 2) return [...names];
  const groups = codeWordsIn(instruction)
    .filter((word) => word.length > 3 && !codeWordsIn(path).includes(word))
    .map((word) => {
      const stem = word.toLowerCase().replace(/s$/, '');
      return [`what moves: ${word}`, names.filter((name) => name.toLowerCase().includes(stem))] as const;
    })
    .filter(([, group]) => group.length > 0 && group.length < names.length);
  const group = yield* choose(WORD_EXAMPLES, instruction, [...groups, ['what moves: something else', undefined]]);
  if (group) return group;
  const read = (answer: string): string[] => [...new Set(answer.replace('chosen: ', '').split(', '))];
  const chosen = read(
    yield {
      examples: PICK_EXAMPLES,
      text: `${instruction}\nChoose from: ${names.join(', ')}`,
      rule: `"chosen: " ${anyOf(names)} (", " ${anyOf(names)}){0,${names.length - 1}}`,
      fits: (answer) => read(answer).every((name) => names.includes(name)),
    },
  );
  // A model that copies the whole list has not chosen.
  return mayBeAll || chosen.length < names.length ? chosen : [];
}

/** Asks which of several definitions is meant. */
export function pickSymbol<T extends { path: string; name: string }>(
  instruction: string,
  symbols: readonly T[],
): Interview<T | undefined> {
  const labelled = symbols.map((symbol) => [`${symbol.name} in ${symbol.path}`, symbol] as const);
  const text = [instruction, 'Which definition must change?', ...labelled.map(([label]) => `- ${label}`)].join('\n');
  return choose([], text, labelled);
}

/** A file as an instruction would name it: without its folder, unless another of `paths` has the same name. */
export const labelOf = (path: string, paths: readonly string[]): string =>
  paths.some((other) => other !== path && baseName(other) === baseName(path)) ? path : baseName(path);
