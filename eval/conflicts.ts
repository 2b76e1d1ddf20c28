// Replays the conflicts of real merges through `git agent resolve`, and compares each hunk with the developer's.
// It asks the model only with --model, at GIT_AGENT_URL. Each merge's result is kept, so a stopped run resumes.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { basename, join, resolve } from 'node:path';
import yargs from 'yargs';
import * as z from 'zod/mini';
import { findMerges, git, splitHunks, type RealMerge } from './merges';

const FILES_PER_MERGE = 3;
const MOST_HUNKS_PER_FILE = 10;

const hunkSchema = z.object({
  path: z.string(),
  /** The developer kept the lines around it, so that the resolution can be told. */
  isAligned: z.boolean(),
  outcome: z.enum(['left', 'equal', 'different']),
});
const resultSchema = z.object({ commit: z.string(), requests: z.number(), hunks: z.array(hunkSchema) });
const outputSchema = z.object({ commit: z.nullable(z.string()), requests: z.number() });

type Result = z.infer<typeof resultSchema>;

function replay(clone: string, merge: RealMerge, env: NodeJS.ProcessEnv): Result {
  git(clone, ['checkout', '--quiet', '--force', '--detach', merge.ours]);
  git(clone, ['clean', '--quiet', '-fdx']);
  const flags = ['--no-commit', '--no-ff', '--allow-unrelated-histories'];
  spawnSync('git', ['merge', ...flags, merge.theirs], { cwd: clone, env });
  const files = merge.paths
    .filter((path) => existsSync(join(clone, path)))
    .map((path) => ({ path, hunks: splitHunks(readFileSync(join(clone, path), 'utf8')) }))
    .filter(({ hunks }) => hunks.length > 0 && hunks.length <= MOST_HUNKS_PER_FILE)
    .slice(0, FILES_PER_MERGE);
  if (files.length === 0) return { commit: merge.commit, requests: 0, hunks: [] };

  const args = ['resolve', '--json', '--', ...files.map(({ path }) => `:(literal)${path}`)];
  const program = join(__dirname, '..', 'bin', 'git-agent');
  const { stdout, stderr } = spawnSync(process.execPath, [program, ...args], { cwd: clone, env, encoding: 'utf8' });
  const output = outputSchema.safeParse(JSON.parse(stdout || '{}')).data;
  if (!output || (env.GIT_AGENT_URL && stderr.includes('the model could not be asked')))
    throw new Error(`resolve failed on ${merge.commit}:\n${stderr}`);
  const show = (commit: string, path: string): string =>
    spawnSync('git', ['show', `${commit}:${path}`], { cwd: clone, encoding: 'utf8', maxBuffer: Infinity }).stdout;
  const hunks = files.flatMap(({ path, hunks: marked }) => {
    const [developers, ours] = [show(merge.commit, path), output.commit && show(output.commit, path)];
    return marked.map(({ text, placeIn }): Result['hunks'][number] => {
      const wanted = placeIn(developers);
      const isLeft = ours === null || ours.includes(text);
      const outcome = isLeft ? 'left' : wanted !== undefined && placeIn(ours) === wanted ? 'equal' : 'different';
      return { path, isAligned: wanted !== undefined, outcome };
    });
  });
  return { commit: merge.commit, requests: output.requests, hunks };
}

function summarise(name: string, results: readonly Result[]): string {
  const all = results.flatMap(({ hunks }) => hunks);
  const aligned = all.filter(({ isAligned }) => isAligned);
  const settled = aligned.filter(({ outcome }) => outcome !== 'left');
  const equal = settled.filter(({ outcome }) => outcome === 'equal');
  const share = (part: unknown[], whole: unknown[]): string =>
    `${part.length} (${whole.length > 0 ? Math.round((100 * part.length) / whole.length) : 0}%)`;
  const others = all.filter(({ isAligned }) => !isAligned);
  return [
    `${name}: ${aligned.length} hunks, ${share(settled, aligned)} settled, of which ${share(equal, settled)} equal the developer's`,
    `${others.length} more cannot be aligned, of which ${others.filter(({ outcome }) => outcome !== 'left').length} settled`,
    `${results.reduce((sum, { requests }) => sum + requests, 0)} requests`,
  ].join('; ');
}

const options = yargs(process.argv.slice(2))
  .option('out', { type: 'string', demandOption: true, describe: 'Folder for the results and the working clones' })
  .option('each', { default: 50, describe: 'Hunks to replay from each clone, newest merges first' })
  .option('model', { default: false, type: 'boolean', describe: 'Ask the model at GIT_AGENT_URL' })
  .demandCommand(1, 'Name at least one clone.')
  .parseSync();
if (options.model && !process.env.GIT_AGENT_URL) throw new Error('--model needs GIT_AGENT_URL');

const out = resolve(options.out);
mkdirSync(out, { recursive: true });
const identity = { GIT_AUTHOR_NAME: 'Eval', GIT_AUTHOR_EMAIL: 'eval@invalid' };
// An empty home keeps out the user's settings and their embedded model.
const env = {
  ...(options.model ? process.env : { PATH: process.env.PATH, HOME: out }),
  ...{ GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1', ...identity },
  ...{ GIT_COMMITTER_NAME: identity.GIT_AUTHOR_NAME, GIT_COMMITTER_EMAIL: identity.GIT_AUTHOR_EMAIL },
};

const everything: Result[] = [];
for (const source of options._.map((typed) => resolve(String(typed)))) {
  const name = basename(source);
  const [clone, log] = [join(out, name), join(out, `${name}.${options.model ? 'model' : 'syntax'}.jsonl`)];
  if (!existsSync(clone)) git(out, ['clone', '--quiet', '--shared', '--no-checkout', source, clone]);
  const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : [];
  const known = lines.map((line) => resultSchema.parse(JSON.parse(line)));
  const results: Result[] = [];
  for (const merge of findMerges(clone, git(source, ['rev-parse', 'HEAD']).trim())) {
    if (results.flatMap(({ hunks }) => hunks).filter(({ isAligned }) => isAligned).length >= options.each) break;
    const earlier = known.find(({ commit }) => commit === merge.commit);
    results.push(earlier ?? replay(clone, merge, env));
    if (!earlier) appendFileSync(log, `${JSON.stringify(results.at(-1))}\n`);
  }
  console.log(summarise(name, results));
  everything.push(...results);
}
console.log(summarise('in all', everything));
