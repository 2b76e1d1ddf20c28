import { pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import { patchOf } from '../core/patch';
import { notesFor } from '../core/proposal';
import { claimBranch, defaultBranch, markRefusal } from '../flows/commit';
import { Meter } from '../flows/converse';
import { checkFailure } from '../flows/failures';
import { readWords } from '../flows/request';
import { countOf, land, solve } from '../flows/run';
import { besidesCreated, viewOfPaths, viewOnto } from '../flows/view';
import { defineCommand } from './define';
import {
  ALLOW_EMPTY,
  ATTACH,
  BRANCH,
  BRANCH_SETTINGS,
  CHECK_SETTINGS,
  MODEL_SETTINGS,
  ONTO,
  USAGE_JSON,
  WITH,
} from './shared';

export const run = defineCommand({
  name: 'run',
  summary: 'Turn an instruction and some files into a branch, in one step',
  usage: ['TEXT PATH...', '--onto PROPOSAL TEXT [PATH...]'],
  description: [
    "Does what pile, send and atom do, and prints only the branch's name. It leaves the session file alone, so any number can run at once. PATH is a git pathspec; a file named outright that the model may not write is refused before any request.",
    'The output of a failed check goes back to the model, up to agent.retries times, and the proposal is still one commit. If the check never passes, the commit is kept and described [FAIL], stdout is empty, and the exit code is 6.',
  ],
  arity: [1, Infinity],
  options: {
    with: WITH,
    attach: ATTACH,
    onto: ONTO,
    branch: BRANCH,
    tries: { value: 'N', describe: 'Make up to N independent attempts, and keep the first that passes' },
    'dry-run': { describe: 'Print the patch, and make no branch' },
    'allow-empty': ALLOW_EMPTY,
  },
  settings: [...CHECK_SETTINGS, ...MODEL_SETTINGS, ...BRANCH_SETTINGS],
  needs: ['read', 'input', 'template', 'post', 'replies', 'save', 'verify'],
  json: `{branch, commit, base, files, status, requests, ${USAGE_JSON}}; with --dry-run, branch, commit and base are null and patch is added`,
  examples: [
    ['git agent run "Add doc comments" src/parse.js', 'Make a proposal.'],
    [
      'git agent run --check "npm test" --tries 3 "Handle empty input" src/parse.js',
      'Keep the first attempt that passes the tests.',
    ],
  ],
  run: async (fx, { args: [text, ...paths], flags, settings }) => {
    const dryRun = flags['dry-run'];
    const tries = countOf('tries', flags.tries);
    if (paths.length === 0 && flags.onto === undefined && !flags['allow-empty']) {
      throw new AgentError('usage', 'run needs a path after the instruction', [
        'to let the model only create files, give --allow-empty',
      ]);
    }
    const words = await readWords(fx, text, flags.attach);
    const { instruction } = words;
    const branch = flags.branch ?? defaultBranch(settings);
    const scope = await fx.read.scope();
    const typed = flags.onto === undefined ? paths : await besidesCreated(fx, flags.onto, paths);
    const [chosen, templates] = await Promise.all([
      viewOfPaths(fx, scope, typed, flags.with),
      fx.template.load(),
      dryRun && !settings.check ? undefined : claimBranch(fx, branch),
    ]);
    const view = flags.onto === undefined ? chosen : await viewOnto(fx, flags.onto, chosen);

    const meter = new Meter();
    const solution = await solve(fx, { ...words, view, scope, templates, settings }, tries, meter).catch(
      async (error: unknown) => {
        if (error instanceof AgentError && error.kind === 'policy' && !dryRun)
          await markRefusal(fx, settings, instruction);
        throw error;
      },
    );
    const { changes, check } = solution;
    const status = !check ? 'ready' : check.passed ? 'passed' : 'failed';
    const facts = { files: pathsOf(changes), status, ...meter.report() };
    if (dryRun) {
      if (check?.passed === false) throw checkFailure(check);
      const patch = patchOf(view, changes);
      return { text: patch, json: { branch: null, commit: null, base: null, ...facts, patch } };
    }

    const { commit, base } = await land(fx, solution, branch, instruction);
    await fx.save.annotate(branch, notesFor(status, commit, instruction));
    if (check?.passed === false) throw checkFailure(check, branch);
    return { text: `${branch}\n`, json: { branch, commit, base, ...facts } };
  },
});
