// Stops a search whose target is in a file that finding cannot use, so that no other code is changed in its place.
import { AgentError } from '../../core/errors';
import { looksGenerated } from '../../core/locate/origin';
import { queryOf, SURE_NAME } from '../../core/locate/query';
import { isTestFile, roleOf } from '../../core/locate/roles';
import { namesDefinedIn } from '../../core/locate/scan';
import { UNSENDABLE } from '../../core/policy/sending';
import { shellWord, showPath } from '../../core/text/quoting';
import { originsOf } from './origin';
import { LARGEST_FILE, type FindFx, type Ranking } from './rank';

interface SkippedFile {
  path: string;
  /** The name that it alone defines; absent where the text only names the file. */
  name?: string;
  /** How sure it is that the text means it, from 0 to 1. */
  certainty: number;
}

const MOST_NAMES = 20;
const MOST_FILES = 20;

async function explain({ read }: FindFx, { path, name }: SkippedFile): Promise<AgentError | undefined> {
  const [file] = await read.inspect([path]);
  if (!file || (!file.fault && (file.withheld || file.bytes <= LARGEST_FILE))) return undefined;
  const part = shellWord(name ? `${path}::${name}` : `${path}:FIRST-LAST`);
  const [cause, remedy] = !file.fault
    ? ['is larger than 1 MiB, which finding does not search', `give the part as a path: ${part}`]
    : [UNSENDABLE[file.fault], file.fault === 'large' ? 'split that file' : 'convert that file to UTF-8'];
  return new AgentError('policy', `${showPath(path)} ${name ? `defines ${name}` : 'is named'}, but it ${cause}`, [
    remedy,
    'if the change belongs in another file, give the path of that file',
  ]);
}

/** The code files that the ranking left out for their encoding or size, and that the text may mean. Likeliest first. */
async function findSkipped(fx: FindFx, ranking: Ranking, names: readonly string[]): Promise<SkippedFile[]> {
  const { query, skipped, mentioned, listed, within } = ranking;
  const ranked = new Set(ranking.files.map(({ file }) => file.path));
  const inUtf16 = await fx.search.filesHoldingUtf16(names.slice(0, MOST_NAMES));
  const paths = [...new Set([...skipped, ...inUtf16])].filter(
    (path) => ['code', 'auxiliary'].includes(roleOf(path)) && !ranked.has(path) && (within?.has(path) ?? true),
  );
  if (paths.length === 0) return [];
  const origins = await originsOf(fx, paths, listed);
  return paths
    .filter((path) => origins.get(path) === 'source')
    .slice(0, MOST_FILES)
    .flatMap((path) => {
      // UTF-16 without a BOM has a NUL beside each letter.
      const text = fx.search.peek(path).replaceAll('\0', '');
      if (looksGenerated(path, text)) return [];
      const defined = new Set(namesDefinedIn(text));
      const name = names.find((own) => defined.has(own));
      const certainty = Math.max(query.names.get(name ?? '') ?? 0, mentioned.get(path)?.certainty ?? 0);
      return certainty > 0 ? { path, name, certainty } : [];
    })
    .sort((a, b) => b.certainty - a.certainty);
}

/**
 * Throws if the `instruction` names a skipped file or a definition in one, or if no ranked file fits the text as well.
 * A log names much in passing, so otherwise such a file only draws a warning.
 */
export async function refuseSkippedTarget(fx: FindFx, ranking: Ranking, instruction: string): Promise<void> {
  const { query, mentioned } = ranking;
  const files = ranking.files.filter(({ file }) => !isTestFile(file.path));
  const found = new Set(files.flatMap(({ scan }) => scan.defined.map(({ key }) => key)));
  const rival = Math.max(
    0,
    ...Array.from(found, (name) => query.names.get(name) ?? 0),
    ...files.map(({ file }) => mentioned.get(file.path)?.certainty ?? 0),
  );
  const names = [...query.names]
    .filter(([name, certainty]) => !found.has(name) && (certainty >= SURE_NAME || certainty > rival))
    .sort((a, b) => b[1] - a[1])
    .map(([name]) => name);
  const asked = queryOf(instruction);
  for (const file of await findSkipped(fx, ranking, names)) {
    const error = await explain(fx, file);
    if (!error) continue;
    const isAsked =
      (asked.names.get(file.name ?? '') ?? 0) >= SURE_NAME ||
      asked.mentions.some(({ path }) => `/${file.path}`.endsWith(`/${path}`));
    if (isAsked || file.certainty > rival) throw error;
    fx.ui.warn(error.message);
  }
}
