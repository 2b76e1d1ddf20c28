// Shows the workflow with a real model, in a scratch repository. It reads and changes no git settings of the user's.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { CATALOGUE, DEFAULT_MODEL, FALLBACK_MODEL } from '../src/core/model/catalogue';
import { shellWord } from '../src/core/text/quoting';

/** Real code that nobody here wrote, and that every clone has after its install. */
const SOURCE = resolve(__dirname, '..', 'node_modules', 'yargs', 'build', 'lib');
const [FILE, OLD, NEW] = ['yargs-factory.js', 'Show version number', 'Print the version'];
const INSTRUCTION = `Change the text "${OLD}" to "${NEW}"`;
const OTHER_WAYS = `
The demo needs a model. Give it one that you have:
  GIT_AGENT_MODEL=/path/to/model.gguf npm run demo
  GIT_AGENT_URL=http://127.0.0.1:11434 GIT_AGENT_MODEL=qwen2.5-coder:7b npm run demo`;

const repository = mkdtempSync(join(tmpdir(), 'git-agent-demo-'));
const { GIT_AGENT_URL: url, GIT_AGENT_MODEL: named = '', INIT_CWD: typedIn = '.' } = process.env;
const isFile = !url && named.endsWith('.gguf') && !named.startsWith('hf:');
const env = {
  ...process.env,
  PATH: [resolve(__dirname, '..', 'bin'), process.env.PATH].join(delimiter),
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_PAGER: 'cat',
  GIT_AGENT_MODEL: isFile ? resolve(typedIn, named) : named,
};

/** Gives stdout, or undefined if git failed. */
function git(...args: string[]): string | undefined {
  const result = spawnSync('git', args, {
    cwd: repository,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

function show(...args: string[]): string | undefined {
  console.log(`\n$ git ${args.map(shellWord).join(' ')}`);
  const output = git(...args);
  if (output) console.log(output);
  return output;
}

function giveUp(advice: string): never {
  console.error(advice);
  rmSync(repository, { recursive: true });
  process.exit(1);
}

function tryModel(model: string): boolean {
  env.GIT_AGENT_MODEL = model;
  return show('agent', 'setup', 'local', '--trial', '--model', model) !== undefined;
}

function getModel(): boolean {
  if (tryModel(env.GIT_AGENT_MODEL || DEFAULT_MODEL)) return true;
  if (named) return false;
  const { size } = CATALOGUE[FALLBACK_MODEL];
  console.log(
    `\nThe default model cannot be had here. Going on with the same one as safetensors: a ${size} download, converted as it arrives.`,
  );
  return tryModel(FALLBACK_MODEL);
}

cpSync(SOURCE, join(repository, 'src'), { recursive: true });
git('init', '-q', '-b', 'main');
git('config', 'user.name', 'Demo');
git('config', 'user.email', 'demo@example.com');
// Empty, so that OPENAI_BASE_URL does not take the demo to a server unasked.
git('config', 'agent.url', '');
git('add', '.');
git('commit', '-q', '-m', 'Import the source of yargs');

if (!url && !getModel()) giveUp(OTHER_WAYS);
const kilobytes = Math.round(statSync(join(SOURCE, FILE)).size / 1000);
console.log(`\nThe repository holds the source of yargs, whose main file has ${kilobytes} kB. No file is named:`);
const branch =
  show('agent', 'run', '--find', INSTRUCTION) ?? giveUp('The model made no usable change; run the demo again.');
show('agent', 'diff', branch);
const wanted = readFileSync(join(SOURCE, FILE), 'utf8').replace(OLD, NEW).trim();
if (git('diff', '--name-only', 'main', branch) !== `src/${FILE}` || git('show', `${branch}:src/${FILE}`) !== wanted)
  giveUp(`\nDEMO FAILED: the commit is wrong. It should change "${OLD}" to "${NEW}" in src/${FILE}, and nothing else.`);
console.log('\nVerified: the commit changes that text, and nothing else.');
console.log(`\nThe repository is ${repository}. To use your own: npm install -g --install-links . && git agent setup`);
