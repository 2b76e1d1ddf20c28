// Refuses to commit a change that uses a name which only the user's uncommitted lines define.
import { moduleName } from '../../../core/check/judge';
import { AgentError } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { roleOf } from '../../../core/locate/roles';
import { namesDefinedIn } from '../../../core/locate/scan';
import { allDefinitions, ownName } from '../../../core/syntax/definitions';
import { pathsOf } from '../../../core/task/changes';
import { differences } from '../../../core/text/differences';
import { splitLines, subtractRanges, textAt, type LineRange } from '../../../core/text/lines';
import { baseName, folderOf } from '../../../core/text/paths';
import { codeWordsIn } from '../../../core/text/patterns';
import { showPath } from '../../../core/text/quoting';
import type { Version } from '../../../core/merge/tree';
import type { Can } from '../../../effects';
import { changesOf } from '../../proposal/proposals';
import type { MergedFile } from '../merge';
import { loadVersion } from '../merge-file';

type Fx = Can<'read' | 'syntax'>;

interface Source {
  path: string;
  text: string;
}

/** A changed file as the commit would hold it. */
interface ChangedSource extends Source {
  /** The names in its added code that it neither defines nor assigns. */
  used: Set<string>;
  imported: Set<string>;
  /** The names in HEAD's version of it, which resolve there without any other file's uncommitted lines. */
  inHead: Set<string>;
}

const isCode = (path: string): boolean => !['prose', 'data'].includes(roleOf(path));
/** In Go, Java and C, the files of a folder see each other without an import. */
const packageOf = (path: string): string => `${folderOf(path)}/${baseName(path).replace(/^[^.]*/, '')}`;

async function declaredIn({ syntax }: Fx, { path, text }: Source): Promise<Record<'defined' | 'imported', string[]>> {
  const [outline, lines] = [await syntax.outline(path, text), splitLines(text)];
  const parsed = outline ? allDefinitions(outline).map(({ name }) => ownName(name)) : [];
  const imports = outline?.imports.map((range) => textAt(lines, range)) ?? [];
  // A module's name in quotes, or between `from` and `import`, binds nothing.
  const bound = imports.map((line) => line.replace(/(["']).*?\1|\bfrom\b(?: \S+(?= import))?|\b(?:import|as)\b/g, ''));
  return { defined: [...parsed, ...namesDefinedIn(text)], imported: bound.flatMap(codeWordsIn) };
}

async function readChanged(fx: Fx, { path, before, after }: MergedFile): Promise<ChangedSource> {
  const textOf = async (version: Version | null): Promise<string> =>
    new TextDecoder().decode((await loadVersion(fx, version))?.bytes);
  const [old, text] = await Promise.all([textOf(before), textOf(after)]);
  const lines = splitLines(text);
  const added = differences(splitLines(old), lines)
    .map(({ fresh }): LineRange => [fresh.start + 1, fresh.end])
    .filter(([first, last]) => first <= last);
  const comments = (await fx.syntax.outline(path, text))?.comments ?? [];
  const wholeLineComments = comments.filter(([first]) => /^\s*[^\w\s]/.test(lines[first - 1] ?? ''));
  const code = subtractRanges(added, wholeLineComments)
    .map((range) => textAt(lines, range))
    .join('');
  const { defined, imported } = await declaredIn(fx, { path, text });
  const assigned = code.match(/(?<![\w$.])[\w$]+(?= *:?=[^=>])/g) ?? [];
  const own = new Set([...defined, ...assigned]);
  const used = new Set(codeWordsIn(code).filter((name) => !own.has(name)));
  return { path, text, used, imported: new Set(imported), inHead: new Set(codeWordsIn(old)) };
}

const loadCommitted = async ({ read }: Fx, commit: string | null, paths: readonly string[]): Promise<Source[]> =>
  commit && paths.length > 0 ? (await read.loadFrom(commit, paths)).filter((file) => !file.fault) : [];

/** The working files that differ from HEAD, and the files of the snapshot beneath the proposal. */
async function loadUncommitted(fx: Fx, base: string, paths: readonly string[]): Promise<Source[]> {
  const { read } = fx;
  let room = LIMITS.pileBytes;
  const dirty = (await read.inspect(paths.filter(isCode))).filter(
    (file) => !file.fault && file.dirty && (room -= file.bytes) >= 0,
  );
  const [parent] = base === read.head ? [] : ((await read.commit(base))?.parents ?? []);
  const inSnapshot = parent ? pathsOf(await changesOf(fx, { base: parent, commit: base })).filter(isCode) : [];
  const working = (await read.load(pathsOf(dirty))).filter((file) => !file.fault);
  return [...working, ...(await loadCommitted(fx, base, inSnapshot))];
}

async function isDefinedInHead(fx: Fx, name: string): Promise<boolean> {
  const { head } = fx.read;
  const holders = head ? await fx.read.filesHoldingText([name], { commit: head, asWords: true }) : [];
  for (const path of holders.filter(isCode))
    for (const file of await loadCommitted(fx, head, [path]))
      if ((await declaredIn(fx, file)).defined.includes(name)) return true;
  return false;
}

/** The names that `user` takes from `source`, and that the commit would lack. */
async function missingNames(fx: Fx, user: ChangedSource, source: Source, all: readonly Source[]): Promise<string[]> {
  const isOwnFile = user.path === source.path;
  const isLinked = packageOf(user.path) === packageOf(source.path) || user.text.includes(moduleName(source.path));
  const sourceWords = new Set(codeWordsIn(source.text));
  if (![...user.used].some((name) => sourceWords.has(name))) return [];
  const { defined, imported } = await declaredIn(fx, source);
  if (isOwnFile) return [...defined, ...imported].filter((name) => user.used.has(name) && !user.imported.has(name));

  const inChange = (await Promise.all(all.map((file) => declaredIn(fx, file)))).flatMap((own) => own.defined);
  const missing = [];
  for (const name of new Set(
    defined.filter((own) => user.used.has(own) && !user.inHead.has(own) && !inChange.includes(own)),
  ))
    if ((isLinked || user.imported.has(name)) && !(await isDefinedInHead(fx, name))) missing.push(name);
  return missing;
}

/** `changes` are those to HEAD, and `base` is the commit that the model saw. */
export async function refuseUncommittedDependencies(
  fx: Fx,
  base: string,
  changes: readonly MergedFile[],
  uncommitted: readonly string[],
): Promise<void> {
  const code = changes.filter(({ path, after }) => after && isCode(path));
  if (code.length === 0) return;
  // `git status` hides the edits of an assume-unchanged file, so the changed paths are looked at too.
  const sources = await loadUncommitted(fx, base, [...new Set([...uncommitted, ...pathsOf(code)])]);
  const users = sources.length > 0 ? await Promise.all(code.map((change) => readChanged(fx, change))) : [];
  const faults = new Set<string>();
  for (const user of users)
    for (const source of sources)
      for (const name of await missingNames(fx, user, source, users))
        faults.add(
          `${showPath(user.path)} would use ${name}, which only uncommitted lines of ${showPath(source.path)} define`,
        );
  if (faults.size === 0) return;
  throw new AgentError('conflict', [...faults].join('\n'), [
    'nothing was changed; commit those lines first, or take it without --commit and commit both together',
  ]);
}
