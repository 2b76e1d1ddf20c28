// The files that a look-up can reach: those of the working tree or of one commit, under the rules for sending.
import { AgentError } from '../../core/errors';
import { roleOf, type Role } from '../../core/locate/roles';
import type { Inspected } from '../../core/policy/sending';
import type { Can } from '../../effects';
import type { LoadedFile } from '../../effects/read';
import { isSendable } from './rank';

export interface Corpus {
  list(): Promise<string[]>;
  load(path: string): Promise<Inspected<LoadedFile> | undefined>;
  /**
   * The files that hold a fixed text, code first. One that may not be sent is not even counted, since repeated searches
   * would then spell out a secret.
   */
  search(text: string, asWords: boolean): Promise<{ files: LoadedFile[]; isComplete: boolean }>;
}

const MOST_FILES = 400;
const ROLE_ORDER: Role[] = ['code', 'test', 'auxiliary', 'prose', 'data'];

export function openCorpus({ read }: Can<'read'>, mayShow: (path: string) => boolean, commit?: string): Corpus {
  let listing: Promise<string[]> | undefined;
  const list = (): Promise<string[]> =>
    (listing ??= (commit ? read.filesAt(commit) : read.filesIn(['.'])).then((paths) => paths.filter(mayShow)));

  /** One read refuses more than a pile may hold. */
  async function loadAll(paths: readonly string[]): Promise<Inspected<LoadedFile>[]> {
    try {
      return await (commit ? read.loadFrom(commit, paths) : read.load(paths));
    } catch (error) {
      if (!(error instanceof AgentError) || error.kind !== 'usage' || paths.length < 2) throw error;
      const half = Math.ceil(paths.length / 2);
      return [...(await loadAll(paths.slice(0, half))), ...(await loadAll(paths.slice(half)))];
    }
  }

  async function search(text: string, asWords: boolean): ReturnType<Corpus['search']> {
    const [listed, holders] = await Promise.all([list(), read.filesHoldingText([text], { commit, asWords })]);
    const known = new Set(listed);
    const byRole = holders.filter((path) => known.has(path)).map((path) => ({ path, role: roleOf(path) }));
    const paths = ROLE_ORDER.flatMap((role) => byRole.flatMap((file) => (file.role === role ? file.path : [])));
    const files = paths.length > 0 ? (await loadAll(paths.slice(0, MOST_FILES))).filter(isSendable) : [];
    return { files, isComplete: paths.length <= MOST_FILES };
  }

  return { list, search, load: async (path) => (await loadAll([path]))[0] };
}
