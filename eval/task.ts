import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Files } from '../bench/support/workspace';

export const TASKS_FOLDER = join(__dirname, 'tasks');
export const HALVES = ['tune', 'held-out'] as const;

export interface Task {
  name: string;
  half: (typeof HALVES)[number];
  language: 'js' | 'py';
  instruction: string;
  editable: Files;
  readOnly: Files;
  /** The editable files, as the reference solution leaves them. */
  solution: Files;
  check: string;
}

/** One side of a diff with full context. */
const without = (marker: '+' | '-', diff: string): string =>
  diff
    .split('\n')
    .filter((line) => !line.startsWith(marker))
    .map((line) => line.slice(1))
    .join('\n');

function readTask(half: Task['half'], file: string): Task {
  const name = basename(file, '.task');
  const [instruction = '', ...rest] = readFileSync(join(TASKS_FOLDER, half, file), 'utf8').split(/^=== /m);
  const sections = rest.map((section) => {
    const [, kind, path = '', body = ''] = /^(edit|read|check) ?(.*)\n([^]*)/.exec(section) ?? [];
    if (!kind) throw new Error(`${half}/${file} has an unknown section: ${section.split('\n', 1).join()}`);
    return { kind, path, body };
  });
  const files = (wanted: string, content = (body: string): string => body): Files =>
    Object.fromEntries(sections.filter(({ kind }) => kind === wanted).map(({ path, body }) => [path, content(body)]));
  return {
    name,
    half,
    language: name.endsWith('.py') ? 'py' : 'js',
    instruction: instruction.trim(),
    editable: files('edit', (diff) => without('+', diff)),
    readOnly: files('read'),
    solution: files('edit', (diff) => without('-', diff)),
    check: sections.find(({ kind }) => kind === 'check')?.body ?? '',
  };
}

/** The tasks of `halves` whose name contains one of `filters`, or all of them if there is no filter. */
export function loadTasks(halves: readonly Task['half'][], filters: readonly string[]): Task[] {
  const tasks = halves.flatMap((half) =>
    readdirSync(join(TASKS_FOLDER, half))
      .filter((file) => file.endsWith('.task'))
      .sort()
      .map((file) => readTask(half, file)),
  );
  const unmatched = filters.find((filter) => !tasks.some(({ name }) => name.includes(filter)));
  if (unmatched) throw new Error(`no task in ${halves.join(' or ')} matches '${unmatched}'`);
  return tasks.filter(({ name }) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
}
