import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { whole } from './server';

const hash = (file) => createHash('sha1').update(readFileSync(file)).digest('hex');

function filesIn(folder, prefix = '') {
  return readdirSync(folder).flatMap((name) => {
    const [file, path] = [join(folder, name), prefix + name];
    const stats = lstatSync(file);
    if (name === '.git') return [];
    if (stats.isDirectory()) return filesIn(file, `${path}/`);
    return [[path, stats.mode, stats.isSymbolicLink() ? readlinkSync(file) : hash(file)]];
  });
}

/** All that is the user's: working files, index and HEAD, byte for byte. */
export function userState(repo) {
  const gitFile = (name) => resolve(repo.root, repo.git('rev-parse', '--git-path', name));
  const index = lstatSync(gitFile('index'), { throwIfNoEntry: false }) && hash(gitFile('index'));
  const main = repo.git('for-each-ref', 'refs/heads/main');
  return { files: filesIn(repo.root), index, head: hash(gitFile('HEAD')), main };
}

/** Makes a proposal that gives these files this content, or deletes them, with no model. */
export async function propose(repo, files, ...atomArguments) {
  const existing = Object.keys(files).filter((path) => lstatSync(repo.path(path), { throwIfNoEntry: false }));
  await repo.ok('pile', 'clear');
  if (existing.length > 0) await repo.ok('pile', 'add', '--', ...existing);
  const blocks = Object.entries(files).map(([path, text]) =>
    text === null ? `*** Delete File: ${path}\n` : whole(path, text),
  );
  await repo.ok('ruck', '--from', '-', { input: blocks.join('\n') });
  return repo.ok('atom', ...atomArguments);
}

export const numbered = (count, changes = {}) =>
  Array.from({ length: count }, (_, index) => `${changes[index + 1] ?? `line ${index + 1}`}\n`).join('');

/** The last file of a prompt, which in an `each` request is the writable one. */
export function lastFile(prompt) {
  const [, path, text] = [...prompt.matchAll(/<file path=(".*")>\n([^]*?)<\/file>/g)].at(-1);
  return { path: JSON.parse(path), text };
}

/** A reply that adds a line to the prompt's last file. */
export function appending(prompt) {
  const { path, text } = lastFile(prompt);
  return whole(path, `${text}// done\n`);
}

/** Numbers from 0 to 1 that are the same on every run. */
export const seeded = (seed) => () => (seed = (seed * 48271) % 2147483647) / 2147483647;

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

export function killGroup({ child }, signal = 'SIGKILL') {
  try {
    process.kill(-child.pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
