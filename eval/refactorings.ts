// Renames and moves definitions picked at random in real projects, and has each project's own command judge the result.
import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import yargs from 'yargs';
import { createSyntax } from '../src/adapters/syntax';
import { isTestFile } from '../src/core/locate/roles';
import { allDefinitions, ownName } from '../src/core/syntax/definitions';

const AGENT = join(__dirname, '..', 'bin', 'git-agent');
const MOVABLE = /\.(py|[cm]?[jt]sx?)$/;
const OUTCOMES = ['done', 'refused', 'broken'] as const;

interface Project {
  clone: string;
  /** A git pathspec for the files to pick from. */
  pathspec: string;
  verify: string;
}

const syntax = createSyntax((file) => join(__dirname, '..', 'node_modules', file));

const run = (cwd: string, program: string, ...args: string[]): SpawnSyncReturns<string> =>
  spawnSync(program, args, { cwd, encoding: 'utf8' });

function shuffle(items: readonly string[], seed: string): string[] {
  const keyOf = (item: string): string => createHash('sha1').update(`${seed} ${item}`).digest('hex');
  return items.toSorted((a, b) => keyOf(a).localeCompare(keyOf(b)));
}

/** The arguments of each command to try. Moves go in turn to a new file, to a neighbour, and of the whole file. */
async function pickCommands(
  { clone, pathspec }: Project,
  seed: string,
  renames: number,
  moves: number,
): Promise<string[][]> {
  const paths = run(clone, 'git', 'ls-files', pathspec)
    .stdout.split('\n')
    .filter((path) => path && !isTestFile(path));
  const symbols = new Set<string>();
  for (const path of paths) {
    const outline = await syntax.outline(path, readFileSync(join(clone, path), 'utf8'));
    for (const { name } of outline ? allDefinitions(outline) : []) {
      // Constructors and entry points have no name of their own to change.
      if (!/(^|\.)(__\w+__|constructor|main|init)$|\b(\w+)\.\3$/.test(name)) symbols.add(`${path}::${name}`);
    }
  }
  const renamed = shuffle([...symbols], seed).slice(0, renames);
  const movable = shuffle([...symbols], `${seed} move`).filter(
    (symbol) => /::\w+$/.test(symbol) && MOVABLE.test(symbol.replace(/::.*/, '')),
  );
  const moveOf = (symbol: string, index: number): string[] => {
    const path = symbol.replace(/::.*/, '');
    const others = paths.filter(
      (other) => other !== path && extname(other) === extname(path) && !/__\w+__|index/.test(other),
    );
    if (index % 3 === 2) return ['move', path, join(dirname(path), 'moved', basename(path))];
    return [
      'move',
      symbol,
      (index % 3 === 1 && shuffle(others, symbol)[0]) || join(dirname(path), `moved${extname(path)}`),
    ];
  };
  return [
    ...renamed.map((symbol) => ['rename', symbol, `${ownName(symbol.replace(/.*::/, ''))}2`]),
    ...movable.slice(0, moves).map(moveOf),
  ];
}

function attempt({ clone, verify }: Project, command: readonly string[]): [(typeof OUTCOMES)[number], string] {
  const made = run(clone, AGENT, ...command);
  if (made.status !== 0)
    return [[2, 4, 5].includes(made.status ?? 0) && made.stderr.includes('hint') ? 'refused' : 'broken', made.stderr];
  const branch = made.stdout.trim();
  run(clone, 'git', 'checkout', '--quiet', '--detach', branch);
  const verified = run(clone, 'sh', '-c', verify);
  const stat = run(clone, 'git', 'diff', '--shortstat', 'HEAD^').stdout;
  run(clone, 'git', 'checkout', '--quiet', '--force', '-');
  run(clone, 'git', 'branch', '--delete', '--force', branch);
  return verified.status === 0
    ? ['done', stat + made.stderr.replace(/.*unchecked.*\n/, '')]
    : ['broken', (verified.stdout + verified.stderr).slice(-1500)];
}

async function main(): Promise<void> {
  const {
    _: words,
    seed,
    renames,
    moves,
  } = yargs(process.argv.slice(2))
    .usage(
      'npx tsx eval/refactorings.ts [OPTIONS] (CLONE PATHSPEC VERIFY-COMMAND)...\n\nIt checks out branches in each clone.',
    )
    .options({
      seed: { type: 'string', default: '1' },
      renames: { type: 'number', default: 6, describe: 'For each project' },
      moves: { type: 'number', default: 6, describe: 'For each project in Python, JavaScript or TypeScript' },
    })
    .check(({ _ }) => (_.length > 0 && _.length % 3 === 0) || 'each project takes three arguments')
    .parseSync();
  const outcomes: string[] = [];
  for (let at = 0; at < words.length; at += 3) {
    const [clone = '', pathspec = '', verify = ''] = words.slice(at, at + 3).map(String);
    const project = { clone: resolve(clone), pathspec, verify };
    if (run(clone, 'sh', '-c', verify).status !== 0) throw new Error(`${verify} fails in ${clone} before any change`);
    for (const command of await pickCommands(project, seed, renames, moves)) {
      const [outcome, detail] = attempt(project, command);
      outcomes.push(`${command[0]} ${outcome}`);
      console.log(`${outcome}: ${basename(clone)}: ${command.join(' ')}\n${detail.trim().replace(/^/gm, '    ')}`);
    }
  }
  for (const verb of ['rename', 'move'])
    console.log(
      `${verb}: ${OUTCOMES.map((outcome) => `${outcomes.filter((one) => one === `${verb} ${outcome}`).length} ${outcome}`).join(', ')}`,
    );
  process.exitCode = Number(outcomes.some((one) => one.endsWith('broken')));
}

void main();
