import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { NAMESPACE_HELP } from '../bench/support/peers';
import { wholeNumber } from '../bench/support/tool';
import type { Terms } from './proxy';
import { HALVES, type Task } from './task';
import { loadTasks } from './tasks';

export const HELP = `usage: GIT_AGENT_URL=URL npm run eval -- [OPTION...] [FILTER...]
       npm run eval -- --report [--results FILE] [--half HALF] [FILTER...]
       npm run eval -- --verify [FILTER...]

Gives the model-written tasks in eval/tasks to each contender, on a real model, and prints a Markdown table.
FILTER keeps the tasks whose name contains it. GIT_AGENT_MODEL and GIT_AGENT_KEY are used if set. The first run
gets the packages with pip and npm, so before a run without a network, use --verify. The checks run the model's
code on this machine, with no sandbox.

Options:
  --contenders A,B  default: ours, and aider if its path is given
                      ours                              git agent run --find, or fix
                      no-grammar, no-lookups, no-gates  the same without that
                      tries, edit                       three tries without repairs; --format edit
                      aider, aider-diff                 aider with whole files, or with SEARCH/REPLACE
  --half HALF       tune or held-out; default: both
  --rounds N        requests a task: the first, look-ups and repairs; default 3
  --seconds N       time a task; default 480
  --max-tokens N    output cap of a request; default 4096
  --temperature T   default 0
  --aider PATH      aider's executable (PyPI aider-chat); default $AIDER_BIN
  --results FILE    default: eval/results.jsonl. Gets a line an attempt, with its prompts and replies. A rerun
                    skips what the file has for the same model and terms: after a change, name a new file
  --report          print the table from the results, and run nothing
  --verify          show, with no model, that each check fails before and passes on the reference solution

A proxy holds every contender to the rounds, the cap and the temperature, and counts its tokens. "Solved" is
the verdict of the package's tests and the task's check on the final files. "Wrong" leaves a change that fails
them, and "refused" leaves none. "Damage" is a file that no longer parses, or old lines changed in a definition
that the reference solution leaves alone. Time includes start-up and checks. For
fair times, start llama-server with -np 1 --cache-ram 0, so that no contender finds another's prompts cached.

${NAMESPACE_HELP}
Start the model server in that shell too.`;

export interface Options {
  mode: 'help' | 'verify' | 'report' | 'run';
  tasks: Task[];
  contenders: string[];
  terms: Terms;
  results: string;
  aider?: string;
}

export function readOptions(): Options {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      contenders: { type: 'string' },
      half: { type: 'string' },
      rounds: { type: 'string', default: '3' },
      seconds: { type: 'string', default: '480' },
      'max-tokens': { type: 'string', default: '4096' },
      temperature: { type: 'string', default: '0' },
      aider: { type: 'string', default: process.env.AIDER_BIN },
      results: { type: 'string', default: join(__dirname, 'results.jsonl') },
      report: { type: 'boolean' },
      verify: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  const halves = HALVES.filter((half) => half === (values.half ?? half));
  if (halves.length === 0) throw new Error(`--half must be ${HALVES.join(' or ')}`);
  const temperature = Number(values.temperature);
  if (!(temperature >= 0)) throw new Error('--temperature must be a number from 0');
  return {
    mode: (['help', 'verify', 'report'] as const).find((mode) => values[mode]) ?? 'run',
    tasks: loadTasks(halves, positionals),
    contenders: values.contenders?.split(',') ?? (values.aider ? ['ours', 'aider'] : ['ours']),
    terms: {
      rounds: wholeNumber('rounds', values.rounds),
      maxTokens: wholeNumber('max-tokens', values['max-tokens']),
      temperature,
      seconds: wholeNumber('seconds', values.seconds),
    },
    // npm runs scripts in the package's root, and keeps the user's folder in INIT_CWD.
    results: resolve(process.env.INIT_CWD ?? '.', values.results),
    aider: values.aider,
  };
}
