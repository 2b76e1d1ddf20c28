// Lays out the help for a terminal.
import { groupBy } from '../../core/reply/text';
import { asLines } from '../../core/text/wording';
import type { CommandInfo } from '../define';
import { listedOptions, optionRows, OVERVIEW, synopses } from './facts';

const WIDTH = 80;

function wrap(text: string, indent = 0): string {
  const lines = text.match(new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  return lines.join(`\n${' '.repeat(indent)}`);
}

export function definitions(rows: readonly (readonly [string, string])[]): string {
  const indent = Math.max(...rows.map(([term]) => term.length)) + 4;
  return asLines(rows.map(([term, meaning]) => `  ${term}`.padEnd(indent) + wrap(meaning, indent)));
}

const paragraphs = (texts: readonly string[]): string[] => texts.map((text) => `${wrap(text)}\n`);

export const commandHelp = (command: CommandInfo): string =>
  [
    `usage: ${synopses(command).join('\n   or: ')}\n`,
    ...paragraphs([`${command.summary}.`, ...command.description]),
    `Options:\n${definitions(optionRows(listedOptions(command)))}`,
    `JSON:\n  ${wrap(command.json, 2)}\n`,
    `Examples:\n${asLines(command.examples.flatMap(([line, what]) => [`  # ${what}`, `  ${line}`]))}`,
  ].join('\n');

const summaries = (commands: readonly CommandInfo[]): string =>
  definitions(commands.map(({ name, summary }) => [name, summary]));

export const overview = (commands: readonly CommandInfo[]): string =>
  [
    'usage: git agent COMMAND [OPTION...] [ARGUMENT...]\n',
    ...paragraphs(OVERVIEW),
    ...Array.from(
      groupBy(commands, ({ group }) => group),
      ([group, own]) => `${group}:\n${summaries(own)}`,
    ),
    'For example: git agent run --find "The retry delay should double"\nFor one command: git agent help COMMAND\n',
  ].join('\n');
