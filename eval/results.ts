// Stores the results of attempts, and sums them up in a table.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { linesOf } from '../bench/support/execute';
import { counted, markdownTable } from '../bench/support/tool';
import { groupBy } from '../src/core/reply/text';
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

const describeTerms = ({ rounds, maxTokens, temperature, seconds }: Terms): string =>
  `${seconds} s, ${rounds} × ${maxTokens} tokens${temperature === undefined ? '' : `, temperature ${temperature}`}`;

/** The cells that tell one row of the table from another. */
const rowOf = ({ set, half, terms, model, contender }: Entry): string =>
  [set, half, describeTerms(terms), model, contender].join('\n');

export const isSameEntry = (a: Entry, b: Entry): boolean => a.task === b.task && rowOf(a) === rowOf(b);

const HEAD = [
  'Set',
  'Half',
  'Terms',
  'Model',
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
  'Solved an hour',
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
  const totalSeconds = sum(({ seconds }) => seconds);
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
    `${counted(totalSeconds)} s`,
    `${counted(results.map(({ seconds }) => seconds).sort((a, b) => a - b)[results.length >> 1] ?? 0)} s`,
    counted((3600 * ending('solved')) / totalSeconds),
  ];
}

/** Rows that compare stand together: those with the same set, half and terms. */
export const report = (results: readonly Result[]): string =>
  markdownTable(
    HEAD,
    [...groupBy(results, rowOf)]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([row, own]) => [...row.split('\n'), ...figuresOf(own)]),
  );
