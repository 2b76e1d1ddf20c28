// git agent completion: the scripts and the suggestions for shells.
import { AgentError } from '../core/errors';
import { CONTROL } from '../core/text/paths';
import { asLines } from '../core/text/wording';
import { defineCommand, type Command, type CommandInfo } from './define';
import { SHELL_SCRIPTS } from './manual/shell-scripts';
import { SHELLS, suggest } from './manual/suggest';

export const completionOver = (commands: () => readonly CommandInfo[]): Command =>
  defineCommand({
    name: 'completion',
    summary: 'Print tab completion for bash, zsh or fish',
    usage: ['bash|zsh|fish', '--words -- WORD...'],
    description: ["It completes commands, flags, files, the pile's paths and the proposals' names."],
    arity: [0, Infinity],
    options: { words: { describe: 'Print what the last word may become; the scripts call this' } },
    needs: ['read', 'syntax', 'state'],
    anywhere: true,
    json: '{script}; with --words, an array of strings',
    examples: [
      ['source <(git agent completion bash)', 'In ~/.bashrc.'],
      ['source <(git agent completion zsh)', 'In ~/.zshrc, after compinit.'],
      ['git agent completion fish | source', 'In config.fish.'],
    ],
    run: async (fx, { args, flags }) => {
      if (flags.words) {
        const words = (await suggest(fx, commands(), args)).filter((word) => !CONTROL.test(word));
        return { text: asLines(words), json: words };
      }
      const shell = SHELLS.find((name) => args.length === 1 && name === args[0]);
      if (!shell) throw new AgentError('usage', `completion takes one of ${SHELLS.join(', ')}`);
      const script = SHELL_SCRIPTS[shell](commands().map(({ name }) => name));
      return { text: script, json: { script } };
    },
  });
