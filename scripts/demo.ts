// Shows the workflow with a real model, in a scratch repository. It reads and changes no git settings of the user's.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

const SOURCE = 'def greet(name):\n    return "Hello, " + name\n';
const INSTRUCTION = 'Add a docstring to greet.';
const OTHER_WAYS = `
The demo needs a model. Give it one that you have:
  GIT_AGENT_MODEL=/path/to/model.gguf npm run demo
  GIT_AGENT_URL=http://127.0.0.1:11434 GIT_AGENT_MODEL=qwen2.5-coder:7b npm run demo`;

const repository = mkdtempSync(join(tmpdir(), 'git-agent-demo-'));
const { GIT_AGENT_URL: url, GIT_AGENT_MODEL: named = '', INIT_CWD: typedIn = '.' } = process.env;
const isFile = !url && named.endsWith('.gguf') && !named.startsWith('hf:');
const model = isFile ? resolve(typedIn, named) : named || (url ? '' : 'small');
const env = {
  ...process.env,
  PATH: [resolve(__dirname, '..', 'bin'), process.env.PATH].join(delimiter),
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_PAGER: 'cat',
  GIT_AGENT_MODEL: model,
};

function git(args: string[], { capture = false, advice = '' } = {}): string {
  const result = spawnSync('git', args, {
    cwd: repository,
    env,
    encoding: 'utf8',
    stdio: ['ignore', capture ? 'pipe' : 'inherit', 'inherit'],
  });
  if (result.status === 0) return result.stdout?.trim() ?? '';
  console.error(result.error?.message ?? advice);
  rmSync(repository, { recursive: true });
  process.exit(result.status ?? 1);
}

function show(args: string[], options?: Parameters<typeof git>[1]): string {
  console.log(`\n$ git ${args.map((arg) => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`);
  const output = git(args, options);
  if (output) console.log(output);
  return output;
}

mkdirSync(join(repository, 'src'));
writeFileSync(join(repository, 'src', 'greet.py'), SOURCE);
git(['init', '-q', '-b', 'main']);
git(['config', 'user.name', 'Demo']);
git(['config', 'user.email', 'demo@example.com']);
// Empty, so that OPENAI_BASE_URL does not take the demo to a server unasked.
git(['config', 'agent.url', '']);
git(['add', '.']);
git(['commit', '-q', '-m', 'Greet']);

if (!url) show(['agent', 'setup', 'local', '--trial', '--model', model], { advice: OTHER_WAYS });
show(['agent', 'list', 'greet']);
show(['agent', 'send', INSTRUCTION], { advice: OTHER_WAYS });
const branch = show(['agent', 'atom'], { capture: true });
show(['diff', 'main', branch]);
console.log(`\nThe repository is ${repository}. To use your own: npm install -g . && git agent setup`);
