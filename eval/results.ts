// Stores the results of attempts, and sums them up in a table.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { linesOf } from '../bench/support/execute';
import { counted, markdownTable } from '../bench/support/tool';
import type { Attempt } from './attempt';
import type { Terms } from './proxy';
import type { Task } from './task';

/** What tells one attempt from another. */
export interface Entry {
  task: string;
  half: Task['half'];
  set: string;
  contender: string;
  model: string;
  terms: Terms;
}

export type Result = Entry & Attempt;

export const readResults = (file: string): Result[] =>
  existsSync(file) ? linesOf(readFileSync(file, 'utf8')).map((line) => JSON.parse(line) as Result) : [];

export const appendResult = (file: string, result: Result): void => appendFileSync(file, `${JSON.stringify(result)}\n`);

const conditionsOf = ({ model, terms }: Entry): string =>
  `${model}; rounds: ${terms.rounds}; output cap: ${terms.maxTokens} tokens; temperature: ${terms.temperature ?? "each contender's own"}; ${terms.seconds} s a task`;

export const isSameEntry = (a: Entry, b: Entry): boolean =>
  a.task === b.task && a.contender === b.contender && conditionsOf(a) === conditionsOf(b);

const HEAD = [
  'Set',
  'Half',
  'Contender',
  'Solved',
  '95% interval',
  'Wrong',
  'Wrong with exit 0',
  'Refused',
  'Out of time',
  'With damage',
  'Tokens in',
  'Tokens out',
  'Time',
  'Median',
];

/** Wilson's interval for a share. */
function interval(hits: number, count: number, z = 1.96): string {
  const spread = z * Math.sqrt((hits * (count - hits)) / count + (z * z) / 4);
  return [-spread, spread]
    .map((side) => `${Math.round((100 * (hits + (z * z) / 2 + side)) / (count + z * z))}%`)
    .join(' to ');
}

function figuresOf(results: readonly Result[]): string[] {
  const sum = (count: (result: Result) => number | boolean): number =>
    results.reduce((total, result) => total + Number(count(result)), 0);
  const ending = (wanted: Result['verdict']): number => sum(({ verdict }) => verdict === wanted);
  const tokens = (kind: 'promptTokens' | 'outputTokens'): number =>
    sum(({ exchanges }) => exchanges.reduce((total, exchange) => total + exchange[kind], 0));
  const counts = [
    ending('wrong'),
    sum(({ verdict, exitCode }) => verdict === 'wrong' && exitCode === 0),
    ending('refused'),
    sum(({ timedOut }) => timedOut),
    sum(({ damage }) => damage.length > 0),
    tokens('promptTokens'),
    tokens('outputTokens'),
  ];
  return [
    `${ending('solved')}/${results.length}`,
    interval(ending('solved'), results.length),
    ...counts.map(counted),
    `${counted(sum(({ seconds }) => seconds))} s`,
    `${counted(results.map(({ seconds }) => seconds).sort((a, b) => a - b)[results.length >> 1] ?? 0)} s`,
  ];
}

function groupedBy(results: readonly Result[], keyOf: (result: Result) => string): [string, Result[]][] {
  return [...new Set(results.map(keyOf))].map((key) => [key, results.filter((result) => keyOf(result) === key)]);
}

/** A table for each model and set of terms, since figures compare only within one. */
export function report(results: readonly Result[]): string {
  const tables = groupedBy(results, conditionsOf).map(([conditions, comparable]) => {
    const rows = groupedBy(comparable, ({ set, half, contender }) => [set, half, contender].join('\n')).map(
      ([key, own]) => [...key.split('\n'), ...figuresOf(own)],
    );
    return `${conditions}\n\n${markdownTable(HEAD, rows)}`;
  });
  return tables.join('\n\n');
}
