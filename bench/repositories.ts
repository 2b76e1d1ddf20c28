import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Files, IDENTITY, Repository } from './support/workspace';

const FOLDER_SIZE = 100;

/** The path of a generated module; no folder holds more than FOLDER_SIZE of them. */
export function modulePath(index: number): string {
  const folder = Math.floor(index / FOLDER_SIZE);
  return `src/area${Math.floor(folder / FOLDER_SIZE)}/part${folder % FOLDER_SIZE}/module${index}.js`;
}

export const moduleLine = (index: number): string => `export const value${index} = ${index};`;

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
const importedFile = (path: string, text: string): string => `M 100644 inline ${path}\n${data(text)}`;
const importedCommit = (branch: string, message: string): string =>
  `commit refs/heads/${branch}\ncommitter ${IDENTITY.name} <${IDENTITY.email}> now\n${data(message)}`;

async function fastImport(repository: Repository, commands: readonly string[]): Promise<void> {
  await repository.pipe(commands.join(''), 'fast-import', '--quiet', '--date-format=now');
}

/** A repository of `size` files: `named`, and modules for the rest. With `indexOnly`, modules get no working file. */
export async function generatedRepository(size: number, named: Files = {}, indexOnly = false): Promise<Repository> {
  const repository = await Repository.create();
  const paths = Object.keys(named);
  await fastImport(repository, [
    importedCommit('main', 'Start'),
    ...Object.entries(named).map(([path, text]) => importedFile(path, text)),
    ...Array.from({ length: size - paths.length }, (_, n) => importedFile(modulePath(n), `${moduleLine(n)}\n`)),
  ]);
  await repository.git('read-tree', 'main');
  await repository.git('checkout-index', ...(indexOnly ? paths : ['--all']));
  // Git rereads files that are as new as the index, which a settled checkout has none of.
  await sleep(1000);
  await repository.git('update-index', '-q', '--ignore-missing', '--refresh');
  return repository;
}

/** Adds copies of a real proposal, each changing another module: asking for thousands would take minutes. */
export async function copyProposal(repository: Repository, original: string, copies: number): Promise<void> {
  const message = await repository.git('log', '-1', '--format=%B', original);
  const description = (await repository.git('config', `branch.${original}.description`)).trim();
  const names = Array.from({ length: copies }, (_, n) => original.replace(/\d{9}$/, String(n).padStart(9, '0')));
  await fastImport(
    repository,
    names.flatMap((name, n) => [
      importedCommit(name, message.replaceAll(original, name)),
      'from refs/heads/main\n',
      importedFile(modulePath(n % FOLDER_SIZE), `${moduleLine(n)} // proposed\n`),
    ]),
  );
  const sections = names.map((name) => `[branch "${name}"]\n\tdescription = ${description}\n`);
  appendFileSync(join(repository.cwd, '.git', 'config'), sections.join(''));
}
