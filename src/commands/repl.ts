// git agent repl: runs commands line by line.
import { defineCommand } from './define';

export const repl = defineCommand({
  name: 'repl',
  summary: 'Run the commands in a loop, with history and tab completion',
  usage: [''],
  description: [
    'A line is a command with a slash, as in /list parser or /send Add doc comments, or else a question for ask. A text needs no quotes; put flags before it, and paths after it. A /run without paths sends the pile, or else finds the place. /help or /? lists the commands, and /exit, /e or Ctrl-D leaves. Ctrl-C cancels the running command.',
    'Questions remember the earlier ones, as far as the window allows. /more TEXT follows up on the last proposal, /new forgets both, and !CMD runs a shell command.',
    'The flags that you give to repl hold for every command. From a pipe it reads a script, skips lines that start with #, and stops at the first failure with that exit code.',
  ],
  arity: [0, 0],
  options: {},
  readsEverySetting: true,
  needs: ['shell'],
  json: "Each command's own value, one a line.",
  examples: [["printf '/list parse\\n/send Add doc comments\\n/atom\\n' | git agent repl", 'Run a script.']],
  run: async ({ shell }) => ({ text: '', json: undefined, exitCode: await shell.repl() }),
});
