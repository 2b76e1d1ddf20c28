// `git agent setup`: chooses a model, installs language servers, or links the man pages.
import { AgentError } from '../core/errors';
import { CATALOGUE, DEFAULT_MODEL } from '../core/model/catalogue';
import { PRESETS } from '../core/model/presets';
import { formatServers, setUpLanguages } from '../flows/setup/languages';
import { MODEL_TARGETS, tryEmbedded, tryServer, warnOfLeftovers } from '../flows/setup/model';
import { offerTestFolders } from '../flows/setup/test-folders';
import { suggestCheck } from '../flows/check/suggest';
import { defineCommand } from './define';

export const setup = defineCommand({
  name: 'setup',
  summary: 'Choose a model: on a server, or downloaded to run here',
  usage: ['', 'local [--model NAME]', 'URL|SERVER [--model NAME]', 'languages [LANGUAGE...]', 'man'],
  description: [
    `SERVER is one of ${[...PRESETS.keys()].join(', ')}. With no argument, setup asks on a terminal.`,
    'Tests a server with one short request, offers its models, and writes agent.url and agent.model to your git config. ' +
      'It never stores a key: that comes from GIT_AGENT_KEY, or from the command given with --key-command, which is stored.',
    'setup local needs no server. It downloads a model and installs the embedded engine in $XDG_CACHE_HOME/git-agent ' +
      '(by default ~/.cache/git-agent), and removes agent.url and agent.model. A download resumes, and its hash is checked. ' +
      `NAME is ${Object.entries(CATALOGUE)
        .map(([name, model]) => `${name} (${model.size}${'isTried' in model ? '' : ', untested'})`)
        .join(', ')}, ` +
      `hf:OWNER/REPO, hf:OWNER/REPO/FILE.gguf, hf:OWNER/REPO:QUANT or the path of a .gguf file; the default is ${DEFAULT_MODEL}. ` +
      'A Granite 3 or SmolLM repository that has only safetensors is converted as it arrives.',
    'In a repository whose tests lie outside the writable folders, setup offers to add their folder to agent.dir.',
    'setup languages installs the language servers for python and typescript, or the one that you name, in the same ' +
      'cache folder, and reports whether gopls, rust-analyzer and clangd are on PATH. ' +
      'Its JSON is {servers: [{language, server, location}]}.',
    'setup man links the man pages beside the installed commands, which npm 12 does not do.',
  ],
  arity: [0, Infinity],
  options: {
    repo: { describe: "Write this repository's git config, not your global one" },
    trial: { describe: 'Download and test, but change no setting' },
  },
  settings: ['model', 'keyCommand', 'timeout', 'context'],
  needs: ['inspect', 'configure', 'read'],
  json: '{kind, location, model, models, window, grammar, keySource, saved}',
  examples: [
    ['git agent setup local', 'Download a model, and run it on this machine.'],
    ['git agent setup languages python', 'Install a language server that judges changes to Python files.'],
    ['git agent setup ollama --model qwen2.5-coder:7b', 'Use a model that Ollama has.'],
    [
      "git agent setup openrouter --key-command 'pass show openrouter'",
      'Use a hosted service, and pick from its models.',
    ],
  ],
  anywhere: true,
  async run(fx, call) {
    const { args, flags } = call;
    if (args[0] === 'languages') {
      const servers = await setUpLanguages(fx, args.slice(1));
      return { text: formatServers(servers), json: { servers } };
    }
    if (args.length > 1) throw new AgentError('usage', 'setup takes one argument, unless the first is languages');
    const target =
      args[0] ?? (await fx.ui.choose('Where does the model run? (local downloads one)', MODEL_TARGETS)) ?? '';
    if (target === 'man') {
      const folder = await fx.configure.linkManPages();
      return { text: `the man pages are in ${folder}\n`, json: { folder } };
    }
    const { report, choice } = target === 'local' ? await tryEmbedded(fx, call) : await tryServer(fx, call, target);
    if (!flags.trial) {
      if (target === 'local') await fx.configure.chooseEmbedded(report.location);
      // An empty value in a repository hides the global one; no value would let it through.
      const unset = flags.repo ? '' : undefined;
      const values = Object.fromEntries(Object.entries(choice).map(([key, value]) => [key, value ?? unset]));
      await fx.configure.save(values, flags.repo ? 'local' : 'global');
      warnOfLeftovers(fx, call, choice, flags.repo);
      if (fx.inspect.isInRepository) await offerTestFolders(fx);
    }
    const suggestion = fx.inspect.isInRepository && !call.settings.check ? await suggestCheck(fx) : undefined;
    if (suggestion) fx.ui.hint(suggestion);
    const window = report.window ? `, with a window of ${report.window} tokens` : '';
    return {
      text: `${report.model ?? "the server's model"} answers at ${report.location}${window}\n`,
      json: { ...report, saved: !flags.trial },
    };
  },
});
