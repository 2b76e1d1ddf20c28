// Runs one command, prints its result or its error, and chooses the exit code.
import type { Context } from '../adapters/context';
import { findLocation } from '../adapters/git/repository';
import { recordAttempt } from '../adapters/store/attempt';
import { cleanUpAll } from '../adapters/temporary';
import { createTerminal, type Terminal } from '../adapters/terminal';
import type { Command, Memory, CommandResult } from '../commands/define';
import { commandNamed } from '../commands/manual/facts';
import { commandHelp } from '../commands/manual/text';
import { AgentError, codeOf, EXIT_CODES, messageOf } from '../core/errors';
import { jsonLine } from '../core/text/quoting';
import { resolveSettings } from '../core/settings';
import { emptyRuck } from '../flows/session/ruck';
import { parseArguments, type Arguments } from './arguments';
import { COMMANDS } from './commands';
import { effectsFor, type Wiring } from './effects';

/** What the executable knows and the bundle cannot. */
export type Host = Pick<Context, 'packageRoot' | 'importModule'>;

export interface Invocation {
  host: Host;
  signal: AbortSignal;
  /** The flags that a repl was started with. */
  inherited?: Arguments;
  memory?: Memory;
}

const NO_SETTINGS = { flags: {}, env: {}, config: [] };

async function perform(
  command: Command,
  given: Arguments,
  ui: Terminal,
  { host, signal, inherited, memory = { turns: [] } }: Invocation,
): Promise<CommandResult> {
  const { env } = process;
  const location = await findLocation(process.cwd(), env);
  const wire = (sources: Parameters<typeof resolveSettings>[0]): Wiring => {
    const wiring: Wiring = {
      location,
      context: { ...host, ...resolveSettings(sources), env, ui, cwd: location.cwd, signal },
      session: given.session ?? inherited?.session ?? env.GIT_AGENT_SESSION,
      shell: {
        repl: async () =>
          (await import('./repl')).runRepl(wiring, (words, stop, shared) =>
            dispatch(words, { host, signal: stop, inherited: given, memory: shared }),
          ),
      },
    };
    return wiring;
  };
  // Before anything can fail, so that `send …; atom` never commits an older reply.
  if (command.replacesRuck?.(given.flags)) await emptyRuck(await effectsFor(['state'], wire(NO_SETTINGS)));
  if (command.proposes && !given.flags['dry-run'] && !(location.repository instanceof AgentError))
    recordAttempt(location.repository.gitDir);
  if (given.fault) throw given.fault;
  if (given.ignored.length > 0) ui.warn(`${command.name} ignores ${given.ignored.join(', ')}`);
  if (location.repository instanceof AgentError && !command.anywhere) throw location.repository;
  const wiring = wire(
    command.needs.length === 0
      ? NO_SETTINGS
      : { flags: { ...inherited?.settingFlags, ...given.settingFlags }, env, config: location.config },
  );
  const { settings, origins } = wiring.context;
  const outcome = await command.run(await effectsFor(command.needs, wiring), { ...given, settings, origins, memory });
  memory.proposal = outcome.proposal ?? memory.proposal;
  return outcome;
}

function report(ui: Terminal, error: unknown): AgentError {
  const advice =
    codeOf(error) === 'ENOSPC' ? 'free some disk space, and try again' : 'GIT_AGENT_DEBUG=1 shows where this happened';
  const failure = error instanceof AgentError ? error : new AgentError('usage', messageOf(error), [advice]);
  ui.error(failure.message);
  for (const hint of failure.hints) ui.hint(hint);
  if (process.env.GIT_AGENT_DEBUG === '1' && error instanceof Error) ui.note(error.stack ?? '');
  return failure;
}

/** Runs one command to its end, and gives its exit code. */
export async function dispatch([name = 'help', ...words]: readonly string[], invocation: Invocation): Promise<number> {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  const given = command && parseArguments(command, words);
  const json = (given?.json ?? words.includes('--json')) || invocation.inherited?.json === true;
  const ui = createTerminal(process.env, json);
  try {
    const known = commandNamed(COMMANDS, name);
    if (!given || given.help) {
      ui.print(commandHelp(known));
      return 0;
    }
    const outcome = await perform(known, { ...given, json }, ui, invocation).finally(cleanUpAll);
    ui.print(json ? (outcome.json === undefined ? '' : jsonLine(outcome.json)) : outcome.text);
    return outcome.failure ? EXIT_CODES[report(ui, outcome.failure).kind] : (outcome.exitCode ?? 0);
  } catch (error) {
    const { kind, message } = report(ui, error);
    if (json) ui.print(jsonLine({ error: { kind, message } }));
    return EXIT_CODES[kind];
  }
}
