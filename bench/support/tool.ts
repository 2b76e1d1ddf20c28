import { constants } from 'node:os';

/** Runs a command-line tool: an error becomes a message and exit 1, and a signal still removes scratch folders. */
export function runTool(main: () => Promise<void>): void {
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  main().catch((error: unknown) => {
    console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
    process.exit(1);
  });
}

export function wholeNumber(option: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${option} must be a whole number from 1, not '${text}'`);
  return Number(text);
}

/** The entries of `known` that `names` asks for, in that order. */
export function choose<T>(what: string, known: Record<string, T>, names: readonly string[]): [string, T][] {
  return names.map((name) => {
    const value = Object.hasOwn(known, name) ? known[name] : undefined;
    if (value === undefined) throw new Error(`no ${what} '${name}'; there are: ${Object.keys(known).join(', ')}`);
    return [name, value];
  });
}

export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export const counted = (value: number): string => Math.round(value).toLocaleString('en-US');
