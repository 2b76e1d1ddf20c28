// git agent run: from an instruction to a branch.
import { AgentError } from '../core/errors';
import { loadPromptConfig } from '../flows/task/prompt-config';
import { locateForRun } from '../flows/locate/run';
import { readUserInput, withLogsTrimmed } from '../flows/task/input';
import { propose } from '../flows/pipeline';
import { defineCommand } from './define';
import { RUN_JSON, RUN_NEEDS, RUN_OPTIONS, RUN_SETTINGS, proposalResult, proposeOptions } from './proposing';
import { ALLOW_EMPTY, ATTACH, ONTO, PART_HELP, WITH } from './shared';

export const run = defineCommand({
  name: 'run',
  summary: 'Turn an instruction into a branch, in one step',
  usage: ['TEXT PATH...', '--find TEXT [PATH...]', '--onto PROPOSAL TEXT [PATH...]'],
  description: [
    "Does what pile, send and atom do, and prints only the branch's name. It leaves the session file alone, so any number can run at once. PATH is a git pathspec; a file named outright that the model may not write is refused before any request.",
    PART_HELP,
    'With --find it chooses what to send, from TEXT and the attachments, and says so on stderr. A PATH then confines the search, and the model may ask to see more, agent.lookups times.',
    "With --onto the model sees the proposal's files and the output of its failed check, and may ask to see more of the proposal. An instruction that asks for a test, docs or a changelog entry outside agent.dir is refused before any request.",
    'The output of a failed check goes back to the model, up to agent.retries times, and the proposal is still one commit. If the check never passes, the commit is kept and described [FAIL], stdout is empty, and the exit code is 6.',
  ],
  arity: [1, Infinity],
  options: { with: WITH, attach: ATTACH, onto: ONTO, ...RUN_OPTIONS, 'allow-empty': ALLOW_EMPTY },
  settings: ['find', 'lookups', ...RUN_SETTINGS],
  proposes: true,
  needs: RUN_NEEDS,
  json: RUN_JSON,
  examples: [
    ['git agent run --find "The retry delay should double each time"', 'Find the place, and make a proposal.'],
    ['git agent run "Add doc comments" src/parse.js::tokenize', 'Change one function.'],
    [
      'git agent run --check "npm test" --tries 3 "Handle empty input" src/parse.js',
      'Keep the first attempt that passes the tests.',
    ],
  ],
  run: async (fx, { args: [text, ...paths], flags, settings, origins }) => {
    const { onto, with: context } = flags;
    const hasOwnFiles = onto !== undefined || flags['allow-empty'];
    // agent.find is only a default, which a follow-up or --allow-empty without paths has no use for.
    const finds = settings.find && (origins.find === '--find' || paths.length > 0 || !hasOwnFiles);
    if (paths.length === 0 && !hasOwnFiles && !finds) {
      throw new AgentError('usage', 'run needs a path after the instruction', [
        'to let it find the place, give --find; to let the model only create files, give --allow-empty',
      ]);
    }
    const words = await readUserInput(fx, text, flags.attach, finds);
    const [options, promptConfig] = await Promise.all([
      proposeOptions(fx, flags, settings),
      loadPromptConfig(fx, settings),
    ]);
    const { attachments, ...places } = await locateForRun(fx, promptConfig, words, {
      paths,
      context,
      onto,
      finds,
      hasOwnFiles,
    });
    const input = finds ? withLogsTrimmed(fx, words) : words;
    const task = { ...input, attachments: [...input.attachments, ...attachments], scope: promptConfig.scope, finds };
    return proposalResult(fx, await propose(fx, promptConfig, task, places, options), options.meter);
  },
});
