// The `ui` effect: stdout, stderr, spinners and questions.
import type { Ora } from 'ora';
import { harmless, jsonLine } from '../core/text/quoting';
import type { Environment } from '../core/settings';
import { firstLine, shorten } from '../core/text/wording';
import type { Progress, Ui } from '../effects/ui';
import { atTheLatestOnExit } from './temporary';

export interface Terminal extends Ui {
  error(text: string): void;
  /** The command's result. In a pipe it is exact, since it may be a patch or a file. */
  print(text: string): void;
}

const COLOURS = { error: 31, warning: 33, hint: 2 };

async function chooseFrom(question: string, choices: readonly string[]): Promise<string | undefined> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  const { createInterface } = await import('node:readline/promises');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  process.stderr.write(choices.map((choice, index) => `${index}: ${harmless(choice)}\n`).join(''));
  lines.setPrompt(`${harmless(question)} [0] `);
  lines.prompt();
  for await (const line of lines) {
    const choice = choices.find((name) => name === line.trim()) ?? choices[Number(line)];
    if (choice !== undefined) {
      lines.close();
      return choice;
    }
    lines.prompt();
  }
  return undefined;
}

export function createTerminal(env: Environment, json: boolean): Terminal {
  const { stdout, stderr } = process;
  const lively = stderr.isTTY && env.TERM !== 'dumb';
  const colour = lively && !env.NO_COLOR;
  let spinner: Ora | undefined;

  const aside = (text: string): void => {
    spinner?.clear();
    stderr.write(harmless(text));
  };
  const labelled = (label: keyof typeof COLOURS, text: string): void => {
    spinner?.clear();
    stderr.write(
      `${colour ? `\x1b[${COLOURS[label]}m${label}:\x1b[0m` : `${label}:`} ${harmless(text).replaceAll('\n', '\n  ')}\n`,
    );
  };

  function progress(first: string): Progress {
    if (!lively) return { update: () => undefined, stop: () => undefined };
    const fitted = (text: string): string => shorten(firstLine(text), Math.max(20, (stderr.columns || 80) - 4));
    let text = fitted(first);
    let own: Ora | undefined;
    let stopped = false;
    void import('ora').then(({ default: ora }) => {
      // Discarding stdin would put the terminal in raw mode, and swallow what the user types ahead.
      if (!stopped) spinner = own = ora({ text, stream: stderr, color: colour && 'cyan', discardStdin: false }).start();
    });
    return {
      update(next) {
        text = fitted(next);
        if (own) own.text = text;
      },
      stop: atTheLatestOnExit(() => {
        stopped = true;
        own?.stop();
        if (spinner === own) spinner = undefined;
      }),
    };
  }

  return {
    stream: (text) => void (json || stdout.write(harmless(text))),
    aside,
    record(value) {
      spinner?.clear();
      if (json) stdout.write(jsonLine(value));
    },
    note: (text) => aside(`${text}\n`),
    warn: (text) => labelled('warning', text),
    hint: (text) => labelled('hint', text),
    error: (text) => labelled('error', text),
    print: (text) => void stdout.write(stdout.isTTY ? harmless(text) : text),
    progress,
    choose: chooseFrom,
  };
}
