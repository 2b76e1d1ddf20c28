// Finds the secret files of a checkout, whose values must not leave it in a check's output.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { mayHoldSecrets, outputRedactor } from '../../core/check/secrets';
import type { Redact } from '../../core/model/secrets';
import type { Environment } from '../../core/settings';
import type { Repository } from '../git/repository';
import { anyExit, splitNul } from '../git/run';
import { entriesOf, unlessUnreadable } from './copy';
import type { Replica } from './replica';

const LARGEST_SECRET_FILE = 256 * 1024;
/** What others wrote holds sample keys, and is large. */
const NOT_THE_USERS = /(^|\/)(node_modules|site-packages|\.git|target|vendor)$/;

function filesBeneath(root: string, path: string): string[] {
  if (NOT_THE_USERS.test(path)) return [];
  return entriesOf(join(root, path)).flatMap((entry) =>
    entry.isDirectory() ? filesBeneath(root, `${path}/${entry.name}`) : `${path}/${entry.name}`,
  );
}

/** The files that a filter such as git-crypt's keeps encrypted in the history. */
async function encryptedFiles({ git, config }: Repository): Promise<string[]> {
  const filters = config.flatMap(
    ({ key }) => /^filter\.([\w-]*(?:crypt|secret|sops|age)[\w-]*)\.clean$/.exec(key)?.[1] ?? [],
  );
  if (filters.length === 0) return [];
  return splitNul((await git(['ls-files', '-z', ...filters.map((name) => `:(attr:filter=${name})`)], anyExit)).text);
}

export async function redactorFor(
  repo: Repository,
  { root, sources, ignored }: Replica,
  env: Environment,
): Promise<Redact> {
  const paths = [...sources.keys(), ...ignored, ...[...ignored].flatMap((path) => filesBeneath(root, path))];
  const texts = [...paths.filter(mayHoldSecrets), ...(await encryptedFiles(repo))].flatMap((path) => {
    const file = join(repo.root, path);
    const stats = unlessUnreadable(() => statSync(file));
    const isSmall = stats?.isFile() && stats.size <= LARGEST_SECRET_FILE;
    const text = isSmall ? unlessUnreadable(() => readFileSync(file, 'utf8')) : undefined;
    return text && !text.includes('\0') ? text : [];
  });
  const names = new Set(texts.length > 0 ? [...sources.keys()].flatMap((path) => [path, ...path.split(/[/.]/)]) : []);
  return outputRedactor(texts, env, (value) => names.has(value));
}
