// The definition of a command, from which its parser, help and man page are made.
import type { AgentError } from '../core/errors';
import type { Turn } from '../core/model/exchange';
import type { Origins, SettingKey, Settings } from '../core/settings';
import type { Can, EffectName } from '../effects';

export interface Option {
  /** Names the value in help; absent for a switch. */
  value?: string;
  repeatable?: true;
  describe: string;
}

export type Options = Record<string, Option>;

type FlagValue<O extends Option> = O extends { repeatable: true }
  ? string[]
  : O extends { value: string }
    ? string | undefined
    : boolean;

/** What the lines of a repl pass on to each other. */
export interface Memory {
  turns: Turn[];
  /** The branch that was made last. */
  proposal?: string;
}

export interface Call<O extends Options> {
  /** The positional arguments, those after `--` included unless the command has `passthrough`. */
  args: string[];
  /** What followed `--`, for a command with `passthrough`. */
  rest: string[];
  flags: { [Name in keyof O]: FlagValue<O[Name]> };
  settings: Settings;
  origins: Origins;
  json: boolean;
  /** Empty outside the repl. */
  memory: Memory;
}

export interface CommandResult {
  /** The result for stdout, with its final newline. */
  text: string;
  /** The result under --json; undefined prints nothing. */
  json: unknown;
  /** The proposal that it made, also one that failed its check. */
  proposal?: string;
  /** For a command that has a result and fails all the same. */
  failure?: AgentError;
  /** Passes on the exit code of another command, which has said its own words. */
  exitCode?: number;
}

/** All that -h, the man page and completion are made from. */
export interface CommandInfo {
  name: string;
  summary: string;
  /** Its heading in the help, which the list of commands gives it. */
  group?: string;
  /** Each form of the arguments, after the command's name. */
  usage: readonly string[];
  /** Paragraphs. */
  description: readonly string[];
  /** The least and the most positional arguments. */
  arity: readonly [min: number, max: number];
  options: Options;
  /** The settings that it uses, which its help lists. The flag of any other draws a warning. */
  settings?: readonly SettingKey[];
  /** It shows or hands on all settings, and so ignores none. */
  readsEverySetting?: true;
  needs: readonly EffectName[];
  /** The shape of the --json result. */
  json: string;
  examples: readonly (readonly [command: string, what: string])[];
  /** Also runs outside a repository. */
  anywhere?: true;
  passthrough?: true;
  /** It makes a proposal, so once it has started, `take --last` means that one and no older. */
  proposes?: true;
}

// NoInfer, and `run` as a property, are what stop a handler from asking for more than `needs`.
export interface Command<K extends EffectName = EffectName, O extends Options = Options> extends CommandInfo {
  options: O;
  needs: readonly K[];
  /** Whether the ruck is emptied first, even before the arguments and settings are checked. */
  replacesRuck?: (flags: Call<NoInfer<O>>['flags']) => boolean;
  run: (fx: Can<NoInfer<K>>, call: Call<NoInfer<O>>) => Promise<CommandResult>;
}

export const defineCommand = <K extends EffectName, const O extends Options>(command: Command<K, O>): Command =>
  command as unknown as Command;
