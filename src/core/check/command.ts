// What can be told of a shell command without running it.
import { AgentError } from '../errors';
import { splitWords, withPathArguments } from '../text/quoting';
import { essenceOf } from './output';
import type { CheckResult } from './result';

export const takesPaths = (command: string): boolean => withPathArguments(command) !== command;

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;
const ASSIGNMENT = /^\w+=/;

/** The command with what is in quotes blanked, so that positions stay the same. */
const unquoted = (command: string): string => command.replace(QUOTED, (text) => '_'.repeat(text.length));

/** The steps of `a && b; c`, each as it is written. */
export function stepsOfCommand(command: string): string[] {
  const steps: string[] = [];
  let start = 0;
  for (const { index, 0: separator } of unquoted(command).matchAll(/&&|;|\n|$/g)) {
    steps.push(command.slice(start, index));
    start = index + separator.length;
  }
  return steps;
}

/** It has no pipe, redirection, substitution or comment, so a word that is added at its end is its argument. */
export const isPlainStep = (step: string): boolean => !/[|&<>()`#]/.test(unquoted(step));

/** A step's program and arguments, without the variables that it sets. */
export function wordsOfStep(step: string): string[] {
  const words = splitWords(step);
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  return start < 0 ? [] : words.slice(start);
}

const CHANGES_LOOK_UP = /^(\.|source|eval|export|alias|if|for|while|until|case|function|exit|exec|time|\[\[)$/;

/** The programs that the command is sure to need. After its first step, a path may name something that a step built. */
export function requiredPrograms(command: string): string[] {
  const programs: string[] = [];
  for (const [at, step] of stepsOfCommand(command).entries()) {
    const [program] = wordsOfStep(step);
    if (/PATH=|\|\||<<|[(`]/.test(step) || CHANGES_LOOK_UP.test(program ?? '')) break;
    if (program && /^[\w./+-]+$/.test(program) && (at === 0 || !program.includes('/'))) programs.push(program);
  }
  return programs;
}

/** What the sandbox, sh, Python, npm and make print where they cannot run what they were given. */
const MISSING =
  /^(?:bwrap: .*|sh: .*[Ss]yntax error.*|sh: (?:(?:line )?\d+: )?.+: (?:(?:command )?not found|Permission denied|No such file or directory)|\S*python[\d.]*: No module named \S+|npm (?:error|ERR!) Missing script: .*|make: \*\*\* No rule to make target [`'][^']*'\. {2}Stop\.)$/m;
const LONGEST_REFUSAL = 2000;

export const saysCannotStart = (output: string): boolean => output.length < LONGEST_REFUSAL && MISSING.test(output);

export const startFailure = (
  { command, output }: Pick<CheckResult, 'command' | 'output'>,
  name = 'check',
): AgentError =>
  new AgentError('usage', `the ${name} cannot start: ${essenceOf(output)}`, [
    output.startsWith('bwrap: ')
      ? 'to run it unconfined, give --sandbox off'
      : `it runs through sh, at the root of a copy of your files: ${command}`,
  ]);
