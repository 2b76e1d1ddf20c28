import { defineCommand } from './define';

export const repl = defineCommand({
  name: 'repl',
  summary: 'Run the commands in a loop, with history and tab completion',
  usage: [''],
  description: [
    'A line is a command with a slash, as in /list parser or /send Add doc comments, or else a question for ask. The text of /send, /ask, /tmpl and /atom needs no quotes; put flags before it. /help or /? lists the commands, and /exit, /e or Ctrl-D leaves. Ctrl-C cancels the running command.',
    'The flags that you give to repl hold for every command. From a pipe it reads a script, skips lines that start with #, and stops at the first failure with that exit code.',
  ],
  arity: [0, 0],
  options: {},
  needs: ['shell'],
  json: "Each command's own value, one a line.",
  examples: [["printf '/list parse\\n/send Add doc comments\\n/atom\\n' | git agent repl", 'Run a script.']],
  run: async ({ shell }) => ({ text: '', json: undefined, exitCode: await shell.repl() }),
});
