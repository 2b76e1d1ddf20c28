// Splits a line of the repl into arguments.
import { splitWords } from '../core/text/quoting';
import { optionsOf } from './arguments';
import { COMMANDS } from './commands';

const SHORT_NAMES: Record<string, string> = { '?': 'help', e: 'exit' };
const WORD = String.raw`(?:'[^']*'|"(?:\\.|[^"\\])*"|\S)+`;
const QUOTED = /^("(\\.|[^"\\])*"|'[^']*')(\s|$)/s;
/** A path after one of these is part of the sentence too. */
const LEADS_ON = /\s(?:in|to|of|for|from|into|and)$/i;

/** What a line may lean on. */
export interface Setting {
  isPath: (word: string) => boolean;
  /** The arguments that say what to send, for a `/run` that names no path. */
  standIn: readonly string[];
}

/** Splits off the flags, which come first. The rest is one text, in which an apostrophe is no quote. */
function flagsAndText(name: string, typed: string): [flags: string[], text: string] {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  const valued = Object.entries(command ? optionsOf(command) : {}).flatMap(([flag, { value }]) => (value ? flag : []));
  const leading = new RegExp(String.raw`^(?:(?:--?(?:${valued.join('|')})\s+${WORD}|--?[a-z]${WORD}|-h)(?:\s+|$))*`);
  const flags = leading.exec(typed)?.[0] ?? '';
  return [splitWords(flags), typed.slice(flags.length)];
}

/** For a command that takes a text and then paths. Quotes, or a text of one word, mean what they do in a shell. */
function textAndPaths(name: string, typed: string, { isPath, standIn }: Setting): string[] {
  const [flags, text] = flagsAndText(name, typed);
  const words = text.split(/\s+/);
  if (QUOTED.test(text) || words.length < 2 || isPath(words[1] ?? '') || /^-|^["']/.test(words[1] ?? ''))
    return splitWords(typed);
  const paths = words.slice(words.findLastIndex((word) => !isPath(word)) + 1);
  const own = paths.reduceRight((rest, path) => rest.slice(0, -path.length).trimEnd(), text);
  const hasFiles = paths.length > 0 || name !== 'run' || flags.some((flag) => /^--(find|onto|allow-empty)/.test(flag));
  const cut = standIn.indexOf('--');
  const [moreFlags, morePaths] = hasFiles ? [[], paths] : [standIn.slice(0, cut), standIn.slice(cut + 1)];
  return [...flags, ...moreFlags, '--', LEADS_ON.test(own) ? text : own, ...morePaths];
}

/** The words of `git agent` that a typed line stands for. */
export function argumentsOf(line: string, setting: Setting): string[] {
  const [, typedName, typed = ''] = /^\/(\S*)\s*(.*)$/s.exec(line) ?? [];
  if (typedName === undefined) return ['ask', '--', line];
  const name = Object.hasOwn(SHORT_NAMES, typedName) ? (SHORT_NAMES[typedName] ?? '') : typedName;
  if (['run', 'fix', 'each'].includes(name)) return [name, ...textAndPaths(name, typed, setting)];
  const command = COMMANDS.find((candidate) => candidate.name === name);
  const takesText = name === 'more' || (command?.arity[1] === 1 && /TEXT|MESSAGE/.test(command.usage.join()));
  if (!takesText) return [name, ...splitWords(typed)];
  const [flags, text] = flagsAndText(name === 'more' ? 'run' : name, typed);
  if (/^("(\\.|[^"\\])*"|'[^']*')(\s+-.*)?$/s.test(text)) return [name, ...splitWords(typed)];
  return [name, ...flags, ...(text ? ['--', text] : [])];
}
