// Parses a command's arguments with yargs.
import yargs from 'yargs';
import type { Call, CommandInfo, Options } from '../commands/define';
import { COMMON_OPTIONS, dashed, didYouMean, listedOptions, settingOptions, synopses } from '../commands/manual/facts';
import { AgentError } from '../core/errors';
import { flagOf, SETTING_KEYS, type SettingKey, type SettingSources } from '../core/settings';

export interface Arguments extends Pick<Call<Options>, 'args' | 'rest' | 'flags' | 'json'> {
  settingFlags: SettingSources['flags'];
  /** Flags of settings that this command has no use for. */
  ignored: string[];
  session?: string;
  help: boolean;
  /** What is wrong with them; the rest is still read as far as it can be. */
  fault?: AgentError;
}

export const optionsOf = (command: CommandInfo): Options => ({
  ...settingOptions(),
  ...COMMON_OPTIONS,
  ...command.options,
});

const SAFEGUARDS: readonly SettingKey[] = ['check', 'formatter'];

const makesChanges = ({ name, needs }: CommandInfo): boolean =>
  name !== 'prune' && needs.some((effect) => ['save', 'worktree', 'replies'].includes(effect));

// Marks a word as plain text. No argument can hold a NUL of its own.
const TEXT = '\0';

/** yargs would strip quotes from a value, and take `true` after a switch, or `-1`, for something else. */
function marked(words: readonly string[], options: Options, complain: (text: string) => void): string[] {
  let valueIsNext = false;
  return words.flatMap((word) => {
    const [, name = '', value] = /^--([\w-]+)(?:=(.*))?$/s.exec(word) ?? /^-(m)(.+)?$/s.exec(word) ?? [];
    const isText = valueIsNext || (name !== 'm' && !/^--?[a-z][\w-]*(=|$)/i.test(word));
    const takesValue = !isText && Object.hasOwn(options, name) && options[name]?.value !== undefined;
    valueIsNext = takesValue && value === undefined;
    if (isText) return TEXT + word;
    if (takesValue && value !== undefined) return [`--${name}`, TEXT + value];
    if (value === undefined || !Object.hasOwn(options, name)) return word;
    if (!/^(true|yes|on|1|false|no|off|0)$/i.test(value)) complain(`--${name} takes true or false, not '${value}'`);
    return `--${/^(true|yes|on|1)$/i.test(value) ? '' : 'no-'}${name}`;
  });
}

/** A flag's values as text; `--no-check` gives an empty one. */
const valuesOf = (parsed: unknown, takesValue: boolean): string[] =>
  [parsed ?? []].flat().map((value) => (takesValue && value === false ? '' : String(value).replace(TEXT, '')));

const reworded = (complaint: string): string =>
  complaint
    .replace(
      /^Unknown arguments?: (.*)/,
      (_, names: string) => `unknown option ${names.split(', ').map(dashed).join(', ')}`,
    )
    .replace(/^Not enough arguments following: (.*)/, '--$1 needs a value');

function adviceOnExcess({ usage }: CommandInfo): string {
  if (usage.join().includes('-- PATH')) return '; put -- before the paths';
  return /TEXT|MESSAGE/.test(usage.join()) ? '; put the text in quotes' : '';
}

export function parseArguments(command: CommandInfo, words: readonly string[]): Arguments {
  const options = optionsOf(command);
  const cut = words.includes('--') ? words.indexOf('--') : words.length;
  let complaint: string | undefined;
  const parsed = yargs(marked(words.slice(0, cut), options, (text) => (complaint ??= text)))
    .parserConfiguration({ 'camel-case-expansion': false, 'dot-notation': false, 'parse-positional-numbers': false })
    .help(false)
    .version(false)
    .detectLocale(false)
    .options(
      Object.fromEntries(
        Object.entries(options).map(([name, { value }]) => [
          name,
          value ? { type: 'string', requiresArg: true } : { type: 'boolean' },
        ]),
      ),
    )
    .alias('h', 'help')
    .strictOptions()
    .exitProcess(false)
    .fail((message) => void (complaint ??= reworded(message)))
    .parseSync();

  const values = (name: string): string[] => valuesOf(parsed[name], options[name]?.value !== undefined);
  const after = words.slice(cut + 1);
  const args = [...valuesOf(parsed._, false), ...(command.passthrough ? [] : after)];
  const [least, most] = command.arity;
  if (args.length < least) complaint ??= `${command.name} needs an argument`;
  if (args.length > most) complaint ??= `too many arguments for ${command.name}${adviceOnExcess(command)}`;
  const unfilled = Object.keys(command.options).find((name) => options[name]?.value && values(name).includes(''));
  if (unfilled) complaint ??= `${dashed(unfilled)} needs a value`;

  const flagValue = ([name, { value, repeatable }]: [string, Options[string]]): [string, unknown] => [
    name,
    repeatable ? values(name) : value ? values(name).at(-1) : values(name).at(-1) === 'true',
  ];
  const typedSettings = SETTING_KEYS.filter((key) => flagOf(key) in parsed);
  const ignored = command.readsEverySetting ? [] : typedSettings.filter((key) => !command.settings?.includes(key));
  const skipped = ignored.find((key) => SAFEGUARDS.includes(key) && values(flagOf(key)).at(-1));
  if (skipped && makesChanges(command))
    complaint ??= `${command.name} runs no ${skipped}, so --${skipped} would be skipped; run, fix and each do`;
  const unknown = /^unknown option -*([^,]+)/.exec(complaint ?? '')?.[1];
  const near = unknown
    ? didYouMean(
        dashed(unknown),
        Object.keys(listedOptions(command))
          .filter((name) => name.length > 1)
          .map(dashed),
      )
    : [];
  return {
    ignored: ignored.map((key) => dashed(flagOf(key))),
    args,
    rest: after,
    flags: Object.fromEntries(Object.entries(command.options).map(flagValue)) as Arguments['flags'],
    settingFlags: Object.fromEntries(typedSettings.map((key) => [key, values(flagOf(key))])),
    json: parsed.json === true,
    session: values('session').at(-1),
    help: parsed.h === true,
    fault:
      complaint === undefined
        ? undefined
        : new AgentError('usage', complaint, [...near, ...synopses(command).map((form) => `usage: ${form}`)]),
  };
}
