// Writes the man pages.
import { flagOf, SETTING_KEYS, variableOf } from '../../core/settings';
import { asLines } from '../../core/text/wording';
import type { CommandInfo } from '../define';
import { EFFECTS } from './effects';
import { EXIT_STATUS, listedOptions, optionRows, OVERVIEW, settingOptions, synopses, TAGLINE } from './facts';

type Rows = readonly (readonly [string, string])[];

const escaped = (text: string): string =>
  text.replaceAll('\\', '\\e').replaceAll('-', '\\-').replaceAll("'", '\\(aq').replace(/^\./, '\\&.');

const paragraphs = (texts: readonly string[]): string[] => texts.flatMap((text) => ['.PP', escaped(text)]);
const definitions = (rows: Rows): string[] =>
  rows.flatMap(([term, meaning]) => ['.TP', `\\fB${escaped(term)}\\fR`, escaped(meaning)]);
const verbatim = (lines: readonly string[]): string[] => ['.nf', ...lines.map(escaped), '.fi'];
const examples = (rows: Rows): string[] =>
  rows.flatMap(([line, what]) => [...paragraphs([what]), '.RS 4', ...verbatim([line]), '.RE']);

const page = (name: string, summary: string, sections: Record<string, string[]>): string =>
  asLines([
    '.\\" Made by `npm run generate` from src/commands.',
    `.TH ${escaped(name.toUpperCase())} 1 "" "git\\-agent" "Git Agent Manual"`,
    '.nh',
    '.ad l',
    '.SH NAME',
    `${escaped(name)} \\- ${escaped(summary)}`,
    ...Object.entries(sections).flatMap(([title, lines]) => [`.SH ${title}`, ...lines]),
  ]);

const commandPage = (command: CommandInfo): string =>
  page(`git-agent-${command.name}`, command.summary, {
    SYNOPSIS: verbatim(synopses(command)),
    DESCRIPTION: paragraphs(command.description),
    OPTIONS: definitions(optionRows(listedOptions(command))),
    EFFECTS: definitions(command.needs.map((effect) => [effect, EFFECTS[effect]])).concat(
      paragraphs(['It is handed no other effect.']),
    ),
    JSON: paragraphs([command.json]),
    EXAMPLES: examples(command.examples),
    'SEE ALSO': paragraphs(['git-agent(1) has the settings and the exit codes.']),
  });

function settingRows(): Rows {
  const options = settingOptions();
  return SETTING_KEYS.map((key) => [
    `agent.${key}, --${flagOf(key)}, ${variableOf(key)}`,
    options[flagOf(key)]?.describe ?? '',
  ]);
}

const mainPage = (commands: readonly CommandInfo[]): string =>
  page('git-agent', TAGLINE, {
    SYNOPSIS: verbatim(['git agent COMMAND [OPTION...] [ARGUMENT...]']),
    DESCRIPTION: paragraphs([
      ...OVERVIEW,
      'stdout holds the result alone; progress, warnings and errors go to stderr. stdin is read only where an argument is -. Paths that you type are relative to where you stand; printed paths, agent.dir and agent.mask are relative to the root. Put -- before an argument that starts with a dash.',
    ]),
    COMMANDS: definitions(commands.map(({ name, summary }) => [`git-agent-${name}(1)`, summary])),
    SETTINGS: [
      ...paragraphs(['A flag wins over a variable, and a variable over git config.']),
      ...definitions(settingRows()),
    ],
    ENVIRONMENT: definitions([
      ['GIT_AGENT_KEY', 'The API key. OPENAI_API_KEY is sent only to OPENAI_BASE_URL or to OpenAI itself.'],
      ['LLM_CODE_LOCALHOST_API, OPENAI_BASE_URL', 'Stand in for agent.url, in this order.'],
      ['GIT_AGENT_SESSION', 'The session to use.'],
      ['LLM_PATH_CWD', 'Acts like git -C.'],
      ['NO_COLOR', 'Turns colour off.'],
      ['GIT_AGENT_DEBUG=1', 'Prints stack traces.'],
    ]),
    'EXIT STATUS': definitions(EXIT_STATUS),
    EXAMPLES: examples([
      [
        'git agent take $(git agent run "Add doc comments" src/parse.js)',
        'Ask for a change, and bring it into your files.',
      ],
      ['git agent list parse && git agent send "Add doc comments" && git agent atom', 'Make a proposal step by step.'],
    ]),
  });

/** Each man page by its file name. */
export const manPages = (commands: readonly CommandInfo[]): Record<string, string> => ({
  'git-agent.1': mainPage(commands),
  ...Object.fromEntries(commands.map((command) => [`git-agent-${command.name}.1`, commandPage(command)])),
});
