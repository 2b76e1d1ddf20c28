// Turns each line of the repl into a command.
import { runAttended } from '../adapters/attended';
import type { Memory } from '../commands/define';
import { definitions } from '../commands/manual/text';
import { EXIT_CODES } from '../core/errors';
import { partTyped } from '../flows/view/parts';
import { pileAsItStands } from '../flows/session/pile';
import { COMMANDS } from './commands';
import { effectsFor, type Wiring } from './effects';
import { argumentsOf, type Setting } from './repl-line';

export type Dispatch = (words: readonly string[], signal: AbortSignal, memory: Memory) => Promise<number>;

export const OFFERED = COMMANDS.filter(({ name }) => !['repl', 'completion'].includes(name));
export const OWN_COMMANDS = ['more', 'new', 'exit'];

const HELP = definitions([
  ...OFFERED.map(({ name, summary }) => [`/${name}`, summary] as const),
  ['/more TEXT', 'Follow up on the last proposal, as run --onto does'],
  ['/new', 'Forget the questions so far, and the last proposal'],
  ['/exit', 'Leave; so do /e and Ctrl-D'],
  ['!CMD', 'Run a shell command'],
  ['TEXT', 'The same as /ask TEXT, with --find if the last /ask had it'],
]);

/** The lines of one repl, and what they remember of each other. */
export class Conversation {
  private memory: Memory = { turns: [] };
  /** The last /ask had --find, so the questions that follow it have it too. */
  private finds = false;

  constructor(
    private readonly wiring: Wiring,
    private readonly dispatch: Dispatch,
  ) {}

  /** Gives the line's exit code, or undefined to leave. */
  async say(line: string, signal: AbortSignal): Promise<number | undefined> {
    const { context } = this.wiring;
    if (line === '' || line.startsWith('#')) return 0;
    if (line.startsWith('!')) return runAttended(line.slice(1), context);
    const words = argumentsOf(line, await this.setting(line));
    const [name, ...rest] = words;
    if (name === 'exit') return undefined;
    if (name === 'repl') return this.refuse('this is the repl already');
    if (words.includes('-')) return this.refuse("the repl reads standard input itself, so '-' cannot be used here");
    if (name === 'more') {
      const { proposal } = this.memory;
      if (proposal === undefined) return this.refuse('there is no proposal to follow up on yet; make one with /run');
      return this.dispatch(['run', '--onto', proposal, ...rest], signal, this.memory);
    }
    if (!line.startsWith('/') && this.finds) return this.dispatch(['ask', '--find', ...rest], signal, this.memory);
    if (name === 'ask' || name === 'new') this.finds = rest.includes('--find');
    if (name === 'new') this.memory = { turns: [] };
    else if (words.join() === 'help') context.ui.stream(HELP);
    else return this.dispatch(words, signal, this.memory);
    return 0;
  }

  private refuse(reason: string): number {
    this.wiring.context.ui.warn(reason);
    return EXIT_CODES.usage;
  }

  /** A `/run` without paths sends the pile, or else finds the place. */
  private async setting(line: string): Promise<Setting> {
    const fx = await effectsFor(['read', 'state'], this.wiring);
    const isPath = (word: string): boolean => {
      const path = word === '' ? undefined : fx.read.locate(word);
      return (
        (!!path && !!fx.read.kindOf(path)) || !!partTyped(fx.read, word) || /^:[!^/(]|^[\w./-]*\*[\w.*/-]*$/.test(word)
      );
    };
    const pile = line.startsWith('/run ') ? await pileAsItStands(fx, (await fx.state.load()).pile) : [];
    const typed = (readOnly: boolean): string[] =>
      pile
        .filter((entry) => entry.readOnly === readOnly)
        .flatMap(({ path, parts }) => parts?.ranges.map((range) => `:/${path}:${range.join('-')}`) ?? `:/${path}`);
    const context = typed(true).flatMap((path) => ['--with', path]);
    return { isPath, standIn: [...context, ...(typed(false).length > 0 ? [] : ['--find']), '--', ...typed(false)] };
  }
}
