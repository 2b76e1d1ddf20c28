// The effects that talk to the user.
export interface Progress {
  update(text: string): void;
  stop(): void;
}

/** Every command has this. All text is made safe for a terminal on its way out. */
export interface Ui {
  /** Writes part of the result to stdout as it arrives; silent under --json. */
  stream(text: string): void;
  /** As `stream`, to stderr. */
  aside(text: string): void;
  /** Writes one JSON value to stdout ahead of the last one; silent without --json. */
  record(value: unknown): void;
  note(text: string): void;
  warn(text: string): void;
  hint(text: string): void;
  /** A spinner on stderr; nothing unless stderr is a terminal. */
  progress(text: string): Progress;
  /** Lets the user pick one; undefined where there is no terminal. */
  choose(question: string, choices: readonly string[]): Promise<string | undefined>;
}

export interface Shell {
  /** Runs the lines of stdin as commands, each with only its own effects; gives the exit code. */
  repl(): Promise<number>;
}
