// Suggests completions for a command line.
import { pathsOf } from '../../core/task/changes';
import { GATE_NAMES } from '../../core/evaluate/report';
import { PRESETS } from '../../core/model/presets';
import { FORMATS, SANDBOX_MODES } from '../../core/settings';
import { allDefinitions } from '../../core/syntax/definitions';
import type { Can } from '../../effects';
import { listProposals } from '../../flows/proposal/proposals';
import type { CommandInfo } from '../define';
import { dashed, listedOptions } from './facts';

export const SHELLS = ['bash', 'zsh', 'fish'] as const;

type Source = readonly string[] | 'proposals' | 'pile' | 'indexes' | 'files' | 'commands';

const VALUES: Record<string, Source> = {
  PROPOSAL: 'proposals',
  FORMAT: FORMATS,
  GATE: GATE_NAMES,
  MODE: SANDBOX_MODES,
  PATH: 'files',
  FILE: 'files',
  DIR: 'files',
};

function argumentSource({ name, usage }: CommandInfo, before: readonly string[]): Source {
  if (name === 'pile')
    return before.includes('add') ? 'files' : before.includes('drop') ? 'pile' : ['add', 'drop', 'clear'];
  const fixed: Record<string, Source> = {
    path: 'indexes',
    help: 'commands',
    completion: SHELLS,
    list: 'files',
    setup: ['local', 'languages', 'man', ...PRESETS.keys()],
  };
  const form = usage[0] ?? '';
  return fixed[name] ?? (form.includes('PROPOSAL') ? 'proposals' : form.includes('PATH') ? 'files' : []);
}

/** The next file or folder name after `typed`, among those that git does not ignore. */
async function pathsAfter({ read }: Can<'read'>, typed: string): Promise<string[]> {
  const stem = typed.slice(0, typed.lastIndexOf('/') + 1);
  const folder = read.locate(stem || '.');
  if (folder === undefined) return [];
  const skip = folder === '.' ? 0 : folder.length + 1;
  return (await read.filesIn([folder])).map((path) => stem + path.slice(skip).replace(/\/.*/s, '/'));
}

/** Each `PATH::NAME` of the file that `typed` starts with. */
async function partsAfter({ read, syntax }: Can<'read' | 'syntax'>, typed: string): Promise<string[]> {
  const stem = typed.slice(0, typed.indexOf('::'));
  const [file] = await read.load([read.locate(stem) ?? '.']);
  const outline = file && !file.fault && !file.withheld ? await syntax.outline(file.path, file.text) : undefined;
  return outline ? allDefinitions(outline).map(({ name }) => `${stem}::${name}`) : [];
}

async function candidates(
  fx: Can<'read' | 'syntax' | 'state'>,
  commands: readonly CommandInfo[],
  source: Source,
  typed: string,
): Promise<readonly string[]> {
  if (typeof source !== 'string') return source;
  if (source === 'commands') return commands.map(({ name }) => name);
  if (source === 'files') return typed.includes('::') ? partsAfter(fx, typed) : pathsAfter(fx, typed);
  if (source === 'proposals') return (await listProposals(fx)).map(({ branch }) => branch);
  const { pile } = await fx.state.load();
  return source === 'pile' ? pathsOf(pile) : pile.map((_, index) => String(index));
}

function sourceFor(commands: readonly CommandInfo[], [name, ...before]: readonly string[], typed: string): Source {
  if (name === undefined) return 'commands';
  const command = commands.find((candidate) => candidate.name === name);
  if (!command) return [];
  const options = Object.entries(listedOptions(command));
  const value = options.find(([flag]) => dashed(flag) === before.at(-1))?.[1].value;
  if (value) return VALUES[value] ?? [];
  return typed.startsWith('-') ? options.map(([flag]) => dashed(flag)) : argumentSource(command, before);
}

/** What the last of `words`, the words after `git agent`, may become. */
export async function suggest(
  fx: Can<'read' | 'syntax' | 'state'>,
  commands: readonly CommandInfo[],
  words: readonly string[],
): Promise<string[]> {
  // bash hands over the `=` of `--flag=value` as a word of its own; the other shells keep the three together.
  const colons = words.lastIndexOf('::');
  // It also cuts `PATH::NAME` at the colons, and then wants only the name back.
  if (colons > 0 && colons >= words.length - 2) {
    const stem = `${words[colons - 1]}::`;
    return (await suggest(fx, commands, [...words.slice(0, colons - 1), stem + (words[colons + 1] ?? '')])).map(
      (word) => word.slice(stem.length),
    );
  }
  const before = words.slice(0, -1).filter((word) => word !== '=');
  const typed = (words.at(-1) ?? '').replace(/^=$/, '');
  const [, flag, value = ''] = /^(--[\w-]+)=(.*)$/s.exec(typed) ?? [];
  if (flag) return (await suggest(fx, commands, [...before, flag, value])).map((word) => `${flag}=${word}`);
  // Outside a repository there is just less to offer.
  const found = await candidates(fx, commands, sourceFor(commands, before, typed), typed).catch(() => []);
  return [...new Set(found)].filter((word) => word.startsWith(typed));
}
