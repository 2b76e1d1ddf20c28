// Reads the repl's lines, from a terminal or a pipe.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface, type CompleterResult } from 'node:readline';
import { privateFolder, replaceFile } from '../adapters/store/stored';
import { suggest } from '../commands/manual/suggest';
import { AgentError } from '../core/errors';
import { splitWords } from '../core/text/quoting';
import { asLines } from '../core/text/wording';
import { Conversation, OFFERED, OWN_COMMANDS, type Dispatch } from './conversation';
import { effectsFor, type Wiring } from './effects';

const HISTORY_SIZE = 500;

async function complete(wiring: Wiring, line: string): Promise<CompleterResult> {
  const typed = /(\\.|\S)*$/.exec(line)?.[0] ?? '';
  if (!line.startsWith('/') && line !== '') return [[], typed];
  const naming = typed === line;
  const words = [
    ...splitWords(line.slice(1, line.length - typed.length)),
    naming ? typed.slice(1) : splitWords(typed).join(),
  ];
  const found = await suggest(await effectsFor(['read', 'syntax', 'state'], wiring), OFFERED, words);
  const shown = naming
    ? [...found, ...OWN_COMMANDS.filter((name) => name.startsWith(words[0] ?? ''))].map((name) => `/${name}`)
    : found.map((word) => word.replace(/[\s'"\\]/g, '\\$&'));
  return [shown.length === 1 ? shown.map((word) => (word.endsWith('/') ? word : `${word} `)) : shown, typed];
}

/** Holds the terminal only while it asks, so that a pager or a Ctrl-C meets it in its normal mode. */
function askForLines(wiring: Wiring, history: string[]): Promise<string[] | undefined> {
  const reader = createInterface({
    input: process.stdin,
    output: process.stderr,
    prompt: 'agent> ',
    history,
    historySize: HISTORY_SIZE,
    removeHistoryDuplicates: true,
    completer: (line: string, done: (error: null, result: CompleterResult) => void) =>
      void complete(wiring, line).then((result) => done(null, result)),
  });
  const lines: string[] = [];
  reader.on('SIGINT', () => {
    reader.write(null, { ctrl: true, name: 'e' });
    reader.write(null, { ctrl: true, name: 'u' });
  });
  // Several pasted lines arrive in one turn of the event loop.
  reader.on('line', (line) => lines.push(line) === 1 && setImmediate(() => reader.close()));
  reader.prompt();
  return new Promise((resolve) => reader.on('close', () => resolve(lines.length > 0 ? lines : undefined)));
}

async function attend(wiring: Wiring, conversation: Conversation): Promise<number> {
  const { repository } = wiring.location;
  if (repository instanceof AgentError) throw repository;
  const file = join(privateFolder(repository.gitDir), 'repl-history');
  const history = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  let running = new AbortController();
  process.removeAllListeners('SIGINT').on('SIGINT', () => running.abort());
  wiring.context.ui.note('/help lists the commands. Other text is a question for the model.');
  for (let lines; (lines = await askForLines(wiring, history));) {
    replaceFile(file, asLines(history));
    running = new AbortController();
    for (const line of lines) {
      const code = await conversation.say(line.trim(), running.signal);
      if (code === undefined) return 0;
      if (code !== 0) break;
    }
  }
  wiring.context.ui.note('');
  return 0;
}

export async function runRepl(wiring: Wiring, dispatch: Dispatch): Promise<number> {
  const conversation = new Conversation(wiring, dispatch);
  if (process.stdin.isTTY) return attend(wiring, conversation);
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    const code = await conversation.say(line.trim(), wiring.context.signal);
    if (code === 0) continue;
    process.stdin.destroy();
    return code ?? 0;
  }
  return 0;
}
