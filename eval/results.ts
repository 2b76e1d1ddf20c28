import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { linesOf } from '../bench/support/execute';
import { counted, markdownTable } from '../bench/support/tool';
import type { Attempt } from './attempt';
import type { Exchange } from './exchange';
import type { Terms } from './proxy';
import { HALVES, type Task } from './task';

/** What tells one attempt from another. */
export interface Entry {
  task: string;
  half: Task['half'];
  contender: string;
  model: string;
  terms: Terms;
}

export type Result = Entry & Attempt;

export const readResults = (file: string): Result[] =>
  existsSync(file) ? linesOf(readFileSync(file, 'utf8')).map((line) => JSON.parse(line) as Result) : [];

export const appendResult = (file: string, result: Result): void => appendFileSync(file, `${JSON.stringify(result)}\n`);

const conditionsOf = ({ model, terms }: Entry): string =>
  `${model}; rounds: ${terms.rounds}; output cap: ${terms.maxTokens} tokens; temperature: ${terms.temperature}`;

export const isSameEntry = (a: Entry, b: Entry): boolean =>
  a.task === b.task && a.contender === b.contender && conditionsOf(a) === conditionsOf(b);

const HEAD = [
  'Half',
  'Contender',
  'Solved',
  'In round 1',
  'Usable replies',
  'With a grammar',
  'Prompt tokens',
  'Output tokens',
  'Wall time',
];

/** `--constrain` only asks for one: not every server and model takes it. */
const hasGrammar = (request: Exchange['request']): boolean => 'grammar' in request || 'structured_outputs' in request;

function figuresOf(results: readonly Result[]): string[] {
  const total = (count: (result: Result) => number | boolean): string =>
    counted(results.reduce((sum, result) => sum + Number(count(result)), 0));
  const tokens = (kind: 'promptTokens' | 'outputTokens'): string =>
    total(({ exchanges }) => exchanges.reduce((sum, exchange) => sum + exchange[kind], 0));
  return [
    `${total(({ solved }) => solved)}/${results.length}`,
    // Every contender stops when the check passes, so one request means that no repair was needed.
    `${total(({ solved, exchanges }) => solved && exchanges.length === 1)}/${results.length}`,
    `${total(({ usable }) => usable)}/${total(({ exchanges }) => exchanges.length)}`,
    total(({ exchanges }) => exchanges.filter(({ request }) => hasGrammar(request)).length),
    tokens('promptTokens'),
    tokens('outputTokens'),
    `${total(({ seconds }) => seconds)} s`,
  ];
}

function groupedBy(results: readonly Result[], keyOf: (result: Result) => string): [string, Result[]][] {
  return [...new Set(results.map(keyOf))].map((key) => [key, results.filter((result) => keyOf(result) === key)]);
}

/** A table for each model and set of terms, since figures compare only within one. */
export function report(results: readonly Result[]): string {
  const tables = groupedBy(results, conditionsOf).map(([conditions, comparable]) => {
    const rows = HALVES.flatMap((half) => {
      const inHalf = comparable.filter((result) => result.half === half);
      return groupedBy(inHalf, ({ contender }) => contender).map(([name, own]) => [half, name, ...figuresOf(own)]);
    });
    return `${conditions}\n\n${markdownTable(HEAD, rows)}`;
  });
  return tables.join('\n\n');
}
