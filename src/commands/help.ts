// git agent help: the overview, or one command's help.
import { defineCommand, type Command, type CommandInfo } from './define';
import { commandNamed } from './manual/facts';
import { commandHelp, overview } from './manual/text';

export const helpOver = (commands: () => readonly CommandInfo[]): Command =>
  defineCommand({
    name: 'help',
    summary: 'List the commands, or explain one',
    usage: ['[COMMAND]'],
    description: ['Unlike git agent --help, it works without the man pages.'],
    arity: [0, 1],
    options: {},
    needs: [],
    anywhere: true,
    json: '{help}',
    examples: [['git agent help run', 'Read about run.']],
    run: async (_, { args: [name] }) => {
      const help = name === undefined ? overview(commands()) : commandHelp(commandNamed(commands(), name));
      return { text: help, json: { help } };
    },
  });
