// The command line of `npm run eval`.
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { NAMESPACE_HELP } from '../bench/support/peers';
import { choose, wholeNumber } from '../bench/support/tool';
import type { Terms } from './proxy';
import { SETS } from './sets';
import { HALVES, type Task } from './task';

const SET_HELP = Object.entries(SETS)
  .map(([name, { source, terms, modules }]) => {
    const origin = source ? `a clone of github.com/${source}` : 'model-written, in eval/tasks';
    return `  ${name.padEnd(18)}${origin}; ${terms.rounds} requests and ${terms.seconds} s a task${modules ? `; needs ${modules.join(', ')}` : ''}`;
  })
  .join('\n');

export const HELP = `usage: GIT_AGENT_URL=URL npm run eval -- [--set SET --clone FOLDER] [OPTION...] [FILTER...]
       npm run eval -- --report | --evidence [--set SET --clone FOLDER] [--results FILE] [FILTER...]
       npm run eval -- --verify [FILTER...]

Gives a set of tasks to each contender, on a real model, and prints a Markdown table. FILTER keeps the tasks whose
name contains it. GIT_AGENT_MODEL and GIT_AGENT_KEY are used if set. The tests that judge a result run the model's
code on this machine, with no sandbox. The default set gets its packages with pip and npm, so before a run without
a network, use --verify.

Sets:
${SET_HELP}

Options:
  --contenders A,B  default: ours, and aider if its path is given
                      ours                              git agent run --find, or fix
                      no-grammar, no-lookups, no-gates  the same without that
                      tries, edit, whole                three tries without repairs; --format edit; --format whole
                      plain                             one prompt with one whole file, tried until the tests pass
                      aider, aider-diff                 aider with whole files, or with SEARCH/REPLACE
  --half HALF       tune or held-out; default: both
  --first N         only the first N tasks, in a fixed order that nobody chose
  --skip N          leave out N tasks before those
  --shortest        the shortest tasks come first, which are the cheapest on a slow model
  --rounds N        requests a task: the first, look-ups and repairs
  --seconds N       time a task
  --max-tokens N    output cap of a request
  --temperature T   for every request; default: 0 for packages, else each contender's own
  --aider PATH      aider's executable (PyPI aider-chat); default $AIDER_BIN
  --results FILE    default: eval/results.jsonl. Gets a line an attempt, with its prompts and replies. A rerun
                    skips what the file has for the same model and terms: after a change, name a new file
  --report          print the table from the results, and run nothing; of all sets, unless you choose tasks
  --evidence        review the recorded changes, and count the wrong and the right ones that the gates flag.
                    XDG_CACHE_HOME says where the language servers are
  --verify          show, with no model, that each check fails before and passes on the reference solution

A proxy holds every contender to the rounds, the cap and the temperature, and counts its tokens. "Solved" is
the verdict of the package's tests and the task's check on the final files. "Wrong" leaves a change that fails
them, and "refused" leaves none. "Damage" is a file that no longer parses, or old lines changed in a definition
that the reference solution leaves alone; in RefactorBench, an import or a global name that no longer resolves.
Time includes start-up and checks.
For fair times, start llama-server with -np 1 --cache-ram 0, so that no contender finds another's prompts cached.

${NAMESPACE_HELP}
Start the model server in that shell too.`;

export interface Options {
  mode: 'help' | 'verify' | 'report' | 'evidence' | 'run';
  set: string;
  /** The report is of every result in the file. */
  reportsAll: boolean;
  tasks: Task[];
  contenders: string[];
  terms: Terms;
  modules: readonly string[];
  results: string;
  aider?: string;
}

function matching(tasks: readonly Task[], filters: readonly string[]): Task[] {
  const unmatched = filters.find((filter) => !tasks.some(({ name }) => name.includes(filter)));
  if (unmatched) throw new Error(`no task matches '${unmatched}'`);
  return tasks.filter(({ name }) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
}

export function readOptions(): Options {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      contenders: { type: 'string' },
      half: { type: 'string' },
      set: { type: 'string' },
      clone: { type: 'string' },
      shortest: { type: 'boolean' },
      first: { type: 'string' },
      skip: { type: 'string' },
      rounds: { type: 'string' },
      seconds: { type: 'string' },
      'max-tokens': { type: 'string' },
      temperature: { type: 'string' },
      evidence: { type: 'boolean' },
      aider: { type: 'string', default: process.env.AIDER_BIN },
      results: { type: 'string', default: join(__dirname, 'results.jsonl') },
      report: { type: 'boolean' },
      verify: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  const halves = HALVES.filter((half) => half === (values.half ?? half));
  if (halves.length === 0) throw new Error(`--half must be ${HALVES.join(' or ')}`);
  // npm runs scripts in the package's root, and keeps the user's folder in INIT_CWD.
  const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);
  const name = values.set ?? 'packages';
  const [[, set] = []] = choose('set', SETS, [name]);
  if (!set || (set.source && !values.clone)) throw new Error(`--set ${name} needs --clone FOLDER`);
  const count = (flag: 'first' | 'skip' | 'rounds' | 'seconds' | 'max-tokens'): number | undefined =>
    values[flag] === undefined ? undefined : wholeNumber(flag, values[flag]);
  const temperature = values.temperature === undefined ? set.terms.temperature : Number(values.temperature);
  if (!((temperature ?? 0) >= 0)) throw new Error('--temperature must be a number from 0');
  const tasks = set.load(fromUser(values.clone ?? '.')).filter(({ half }) => halves.includes(half));
  if (values.shortest) tasks.sort((a, b) => (a.size ?? 0) - (b.size ?? 0));
  return {
    mode: (['help', 'verify', 'report', 'evidence'] as const).find((mode) => values[mode]) ?? 'run',
    set: name,
    reportsAll: !!values.report && ![values.set, values.half, values.first, values.skip, ...positionals].some(Boolean),
    tasks: matching(tasks, positionals).slice(count('skip')).slice(0, count('first')),
    contenders: values.contenders?.split(',') ?? (values.aider ? ['ours', 'aider'] : ['ours']),
    terms: {
      rounds: count('rounds') ?? set.terms.rounds,
      maxTokens: count('max-tokens') ?? set.terms.maxTokens,
      temperature,
      seconds: count('seconds') ?? set.terms.seconds,
    },
    modules: set.modules ?? [],
    results: fromUser(values.results),
    aider: values.aider,
  };
}
