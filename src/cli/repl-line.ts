import { splitWords } from '../core/quoting';
import { optionsOf } from './arguments';
import { COMMANDS } from './commands';

const SHORT_NAMES: Record<string, string> = { '?': 'help', e: 'exit' };
const WORD = String.raw`(?:'[^']*'|"(?:\\.|[^"\\])*"|\S)+`;

/** The words of `git agent` that a typed line stands for. */
export function wordsOf(line: string): string[] {
  const [, typedName, typed = ''] = /^\/(\S*)\s*(.*)$/s.exec(line) ?? [];
  if (typedName === undefined) return ['ask', '--', line];
  const name = Object.hasOwn(SHORT_NAMES, typedName) ? (SHORT_NAMES[typedName] ?? '') : typedName;
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (!command || command.arity[1] !== 1 || !/TEXT|MESSAGE/.test(command.usage.join()))
    return [name, ...splitWords(typed)];

  // Flags come first. The rest is one text, in which an apostrophe is no quote.
  const valued = Object.entries(optionsOf(command)).flatMap(([flag, { value }]) => (value ? flag : []));
  const leadingFlags = new RegExp(
    String.raw`^(?:(?:--(?:${valued.join('|')})\s+${WORD}|--?[a-z]${WORD}|-h)(?:\s+|$))*`,
  );
  const flags = leadingFlags.exec(typed)?.[0] ?? '';
  const text = typed.slice(flags.length);
  if (/^("(\\.|[^"\\])*"|'[^']*')(\s+-.*)?$/s.test(text)) return [name, ...splitWords(typed)];
  return [name, ...splitWords(flags), ...(text ? ['--', text] : [])];
}
