import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { NAMESPACE_HELP } from '../bench/support/peers';
import { wholeNumber } from '../bench/support/tool';
import type { Terms } from './proxy';
import { HALVES, loadTasks, type Task } from './task';

export const HELP = `usage: GIT_AGENT_URL=URL npm run eval -- [OPTION...] [FILTER...]
       npm run eval -- --report [--results FILE] [--half HALF] [FILTER...]
       npm run eval -- --verify [FILTER...]

Gives the tasks in eval/tasks to each contender, on a real model, and prints a Markdown table. FILTER keeps
the tasks whose name contains it, such as fix, large or .py. GIT_AGENT_MODEL and GIT_AGENT_KEY are used if
set. Needs python3. The checks run the model's code on this machine, with no sandbox.

Options:
  --contenders A,B  default: auto, and aider if its path is given
                      auto, whole, edit, lines, diff  git agent with that format and --constrain
                      auto-free, whole-free, ...      the same with --no-constrain
                      aider, aider-diff               aider with whole files (its default for a model
                                                      that it does not know), or with SEARCH/REPLACE
  --half HALF       tune or held-out; default: both
  --rounds N        requests a task: the first, and repairs after a bad reply or a failed check; default 2
  --max-tokens N    output cap of a request; default 2048, which holds the largest file whole
  --temperature T   default 0
  --aider PATH      aider's executable (PyPI aider-chat); default $AIDER_BIN
  --results FILE    default: eval/results.jsonl. Gets a line an attempt, with its prompts and replies. A rerun
                    skips what the file has for the same model and terms: after a change, name a new file
  --report          print the table from the results, and run nothing
  --verify          show, with no model, that each check fails before and passes on the reference solution

A proxy holds every contender to the rounds, the cap and the temperature, and counts its tokens. "Solved" is
the check's verdict on the final files; "in round 1" is the result without repair. A reply is "usable" if it
changed the task's files and the contender went on to the check. Wall time includes start-up and checks. For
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
      rounds: { type: 'string', default: '2' },
      'max-tokens': { type: 'string', default: '2048' },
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
    contenders: values.contenders?.split(',') ?? (values.aider ? ['auto', 'aider'] : ['auto']),
    terms: {
      rounds: wholeNumber('rounds', values.rounds),
      maxTokens: wholeNumber('max-tokens', values['max-tokens']),
      temperature,
    },
    // npm runs scripts in the package's root, and keeps the user's folder in INIT_CWD.
    results: resolve(process.env.INIT_CWD ?? '.', values.results),
    aider: values.aider,
  };
}
