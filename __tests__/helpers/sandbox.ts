import { execFileSync, spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

export const PROJECT = join(__dirname, '..', '..');

const folders = [];
afterAll(() => folders.splice(0).forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

export function scratch() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'git-agent-test-')));
  folders.push(folder);
  return folder;
}

/** A folder in which real git and the built `git agent` run, with an empty home and environment. */
export class Sandbox {
  constructor(root = scratch(), env = {}) {
    const home = scratch();
    fs.writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
    this.root = root;
    this.env = {
      PATH: [join(PROJECT, 'bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: home,
      TMPDIR: scratch(),
      GIT_CONFIG_NOSYSTEM: '1',
      LC_ALL: 'C',
      // Many tests have the check write a marker outside its checkout. Those of the sandbox turn it on.
      GIT_AGENT_SANDBOX: 'off',
      ...env,
    };
  }

  path(file) {
    return join(this.root, file);
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), content);
    }
    return this;
  }

  read(file) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  /** Git's stdout, untrimmed. */
  raw(...args) {
    return execFileSync('git', args, { cwd: this.root, env: this.env, stdio: 'pipe', maxBuffer: 1 << 28 }).toString();
  }

  git(...args) {
    return this.raw(...args).trim();
  }

  commit(files = {}, message = 'Change') {
    this.write(files).git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this;
  }

  show(revision, file) {
    return this.raw('cat-file', 'blob', `${revision}:${file}`);
  }

  /** Every local branch but main. */
  branches() {
    const names = this.git('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads').split('\n');
    return names.filter((name) => name && name !== 'main');
  }

  /** Starts a program in its own process group; `done` gives { code, stdout, stderr }. */
  start(program, args, { cwd = '.', env = {}, input } = {}) {
    const child = spawn(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env }, detached: true });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    // Without input, stdin stays open and silent, so a command that reads it unasked hangs its test.
    if (input !== undefined) child.stdin.on('error', () => {}).end(input);
    const done = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal, ...output })));
    return { child, output, done };
  }

  /** Runs `git agent ARGS`; a last argument that is an object holds the options of `start`. */
  agent(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return this.start('git', ['agent', ...args], options).done;
  }

  /** As `agent`, but fails unless the exit code is 0; gives stdout without its last newline. */
  async ok(...args) {
    const { code, stdout, stderr } = await this.agent(...args);
    if (code !== 0) throw new Error(`git agent ${args[0]} exited ${code}\n${stderr}`);
    return stdout.replace(/\n$/, '');
  }

  async json(command, ...args) {
    return JSON.parse(await this.ok(command, '--json', ...args));
  }

  sh(script, options) {
    return this.start('bash', ['--norc', '-euo', 'pipefail', '-c', script], options).done;
  }
}

/** A repository on main, with `files` committed if there are any. */
export function repository(files, { env, init = [] } = {}) {
  const sandbox = new Sandbox(scratch(), env);
  sandbox.git('init', '-q', '-b', 'main', ...init);
  return files ? sandbox.commit(files, 'Start') : sandbox;
}

export async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 10));
}

/** `test`, skipped on a machine that lacks the program. */
export const testWith = (program) => (spawnSync('sh', ['-c', `command -v ${program}`]).status === 0 ? test : test.skip);
