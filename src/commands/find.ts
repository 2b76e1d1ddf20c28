// The `find` command: piles the places that a text is about.
import { pathsOf } from '../core/task/changes';
import { AgentError } from '../core/errors';
import { CHARS_PER_TOKEN } from '../core/model/exchange';
import { withPile } from '../core/session/session';
import { unwritableBestPlace, placesIn } from '../flows/locate/places';
import { rankFiles } from '../flows/locate/rank';
import { USUAL_WINDOW } from '../flows/locate/room';
import { refuseSkippedTarget } from '../flows/locate/skipped';
import { pileEntry } from '../flows/session/pile';
import { readUserInput } from '../flows/task/input';
import { defineCommand } from './define';
import { countOf, LIST_OPTIONS, PILE_JSON, pileOutcome, SCOPE_SETTINGS } from './shared';

/** The rest of the window is for the instructions and the reply. */
const SHARE_OF_WINDOW = 0.86;

export const find = defineCommand({
  name: 'find',
  summary: 'Replace the pile with the places that a text is about',
  usage: ['[--limit N] TEXT'],
  description: [
    "TEXT may be an instruction, a bug report, a stack trace or a compiler's output; - reads it from stdin. It piles the likeliest files and parts, best first, as many as fit a prompt in agent.context, or in 8192 tokens. It needs no model, network or index.",
    'Small files come whole. A file that the model may not write joins as read-only. Secrets, ignored files and generated files are never found. If nothing matches, the pile is left empty and the exit code is 1. If the text is about a file that is not UTF-8 or is over 1 MiB, it names that file, and the exit code is 5.',
  ],
  arity: [1, 1],
  options: { limit: { value: 'N', describe: 'Take the best N files, whether or not they fit' }, ...LIST_OPTIONS },
  settings: ['context', ...SCOPE_SETTINGS],
  needs: ['read', 'search', 'syntax', 'input', 'state'],
  json: PILE_JSON,
  examples: [
    ['git agent find "the retry delay should double"', 'Pile the code that this is about.'],
    ['npm test 2>&1 | git agent find -', 'Pile the places behind a failure.'],
  ],
  run: async (fx, { args: [typed], flags, settings }) => {
    const limit = flags.limit === undefined ? undefined : countOf('limit', flags.limit);
    const text = typed === '-' ? await fx.input.log('-') : (await readUserInput(fx, typed, [])).instruction;
    const [scope, ranking] = await Promise.all([fx.read.scope(), rankFiles(fx, { text, depth: limit })]);
    await refuseSkippedTarget(fx, ranking, typed === '-' ? '' : text).catch(async (error: unknown) => {
      // An older pile must not be sent in place of this one.
      await fx.state.update((session) => withPile(session, []));
      throw error;
    });
    const files = ranking.files.slice(0, limit);
    const budget = { chars: (settings.context ?? USUAL_WINDOW) * CHARS_PER_TOKEN * SHARE_OF_WINDOW, least: 0.002 };
    const required = new Set(limit === undefined ? [] : pathsOf(files.map(({ file }) => file)));
    const pile = (await placesIn(fx, { ...ranking, files }, budget, required)).map(({ file, ranges }) => ({
      ...pileEntry(scope, file),
      parts: ranges && { text: file.text, ranges },
    }));
    await fx.state.update((session) => withPile(session, pile));
    if (pile.length === 0)
      throw new AgentError('nothing', 'no file matches the text', ['name a function, a message or a file in it']);
    const refusal = unwritableBestPlace(scope, files);
    if (refusal) fx.ui.warn([refusal.message, ...refusal.hints].join('; '));
    return pileOutcome(pile, flags);
  },
});
