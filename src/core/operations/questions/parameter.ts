// Asks which parameter an instruction adds, and what the calls pass for it.
import { familyOf } from '../../names/dialects';
import type { AddParameter } from '../../refactor/refactoring';
import { listSymbols, type Operands } from '../operands';
import { CALLERS } from '../parse';
import { choose, pickSymbol, type Interview } from './question';

const EXAMPLES = [
  [
    'Add a boolean parameter exact to fee, true by default. Set it to false in all uses, except in the tests',
    'new parameter: exact\ndefault: True\ncalls: except in tests, False',
  ],
  ['Add a check to total that its items parameter is not empty', 'new parameter: none'],
  [
    'Give total a digits parameter with 2 as the base value, and update all references to have digits=0',
    'new parameter: digits\ndefault: 2\ncalls: everywhere, 0',
  ],
  [
    'Add a dry parameter to pay and keep it false. The tests should call it with true',
    'new parameter: dry\ndefault: False\ncalls: only in tests, True',
  ],
] as const;

const VALUE = /\b(?:true|false|none|null)\b|(?<![\w.])-?\d+(?:\.\d+)?\b|(?<!\w)(?:"[^"\n]*"|'[^'\n]*')(?!\w)/gi;
const DEFAULT = new RegExp(
  `(?:${VALUE.source}) (?:by default|as (?:the )?(?:base|default))|\\b(?:base|defaults?)\\b[^.,]{0,25}?(?:${VALUE.source})`,
  'i',
);
const CONSTANTS: Record<string, string> = { true: 'True', false: 'False', none: 'None', null: 'None' };
const IN_JAVASCRIPT: Record<string, string> = { True: 'true', False: 'false', None: 'null' };
const TYPES: [RegExp, string][] = [
  [/^(True|False)$/, 'bool'],
  [/^-?\d+$/, 'int'],
  [/^-?\d/, 'float'],
  [/^["']/, 'str'],
];

const valuesIn = (text: string): string[] => [
  ...new Set(text.match(VALUE)?.map((value) => CONSTANTS[value.toLowerCase()] ?? value)),
];

/** The callers that the instruction has words for. */
function callersIn(instruction: string): AddParameter['callers'][] {
  if (!/\btest/i.test(instruction)) return ['all'];
  const sparesTests =
    /\b(?:(?:except|excluding|outside|other than|apart from) (?:\S+ ){0,4}|(?:but|not)(?: in| for)?(?: the)? |non-?)test/i;
  if (sparesTests.test(instruction)) return ['non-tests'];
  return /\b(all|every\w*|throughout|rest|references|repo\w*|codebase)\b/i.test(instruction)
    ? ['all', 'tests']
    : ['tests'];
}

/** Whether the instruction says what the function does with the parameter. Asked, a small model answers at random. */
export const statesEffect = (instruction: string): boolean =>
  /\b(if|when|unless|so that|which|that \w+s|(use|pass|forward)e?s? it|to it|import)\b/i.test(instruction);

/** Only for a parameter with a constant default. Any other takes edits. */
export function* askParameter(operands: Operands): Interview<AddParameter | undefined> {
  const { instruction, words, annotated } = operands;
  const symbols = listSymbols(operands).filter(({ path }) => /^(python|js)$/.test(familyOf(path) ?? ''));
  const stated = valuesIn(instruction);
  const called = valuesIn(DEFAULT.exec(instruction)?.[0] ?? '');
  const isFlag = /\b(bool|true\b|false\b)/i.test(instruction);
  const defaults = called.length > 0 ? called : [...new Set([...stated, ...(isFlag ? ['False', 'True'] : [])])];
  if (symbols.length === 0 || defaults.length === 0) return undefined;

  type Calls = { value: string; callers: AddParameter['callers'] } | undefined;
  // Of two values in the instruction, one is the default and the other is passed.
  const callsFor = (fallback: string): Calls[] => [
    ...stated
      .filter((value) => stated.length === 1 || value !== fallback)
      .flatMap((value) => callersIn(instruction).map((callers) => ({ value, callers }))),
    ...(stated.every((value) => value === fallback) ? [undefined] : []),
  ];
  const assigned = instruction.match(/\w+(?= ?=)/g);
  const names = assigned ?? words.filter((word) => /^\p{Ll}/u.test(word) && word !== 'none');
  const answers = names.flatMap((name) =>
    defaults.flatMap((fallback) =>
      callsFor(fallback).map((calls) => {
        const passed = calls ? `${CALLERS[calls.callers]}, ${calls.value}` : 'unchanged';
        return [`new parameter: ${name}\ndefault: ${fallback}\ncalls: ${passed}`, { name, fallback, calls }] as const;
      }),
    ),
  );
  const answer = yield* choose(EXAMPLES, instruction, [...answers, ['new parameter: none', undefined]]);
  const symbol =
    answer &&
    (yield* pickSymbol(
      instruction,
      symbols.filter(({ name }) => name !== answer.name),
    ));
  if (!answer || !symbol) return undefined;

  const { name, fallback, calls } = answer;
  const isPython = familyOf(symbol.path) === 'python';
  const spell = (value: string): string => (isPython ? value : (IN_JAVASCRIPT[value] ?? value));
  const type = annotated.has(symbol.path) ? TYPES.find(([shape]) => shape.test(fallback))?.[1] : undefined;
  const parameter =
    isPython && !type ? `${name}=${fallback}` : `${name}${type ? `: ${type}` : ''} = ${spell(fallback)}`;
  const argument = calls && `${name}=${spell(calls.value)}`;
  return { kind: 'addParameter', ...symbol, parameter, argument, callers: calls?.callers ?? 'all' };
}
