// The repository as it would be with a change applied, for the gates to look through.
import type { Codebase, FileDiff, SourceFile } from '../../core/evaluate/gate';
import { wordPattern } from '../../core/names/words';
import { looksSecret } from '../../core/policy/sending';
import { filesByPath } from '../../core/task/changes';
import type { Can } from '../../effects';
import { loadAll } from '../view/batches';

/** The changed files lie over those of `commit`, or over the working tree where there is none. */
export function codebaseWith(fx: Can<'read'>, diffs: readonly FileDiff[], commit?: string): Codebase {
  const { read } = fx;
  const changed = filesByPath(diffs);
  const written = diffs.flatMap(({ path, after }): SourceFile[] =>
    after === undefined ? [] : [{ path, text: after, sendable: !looksSecret(path, after) }],
  );
  const withChanged = (paths: readonly string[], own: readonly SourceFile[]): string[] => [
    ...paths.filter((path) => !changed.has(path)),
    ...own.map(({ path }) => path),
  ];
  let listing: Promise<string[]> | undefined;
  return {
    commit,
    paths: () =>
      (listing ??= (commit ? read.filesAt(commit) : read.filesIn(['.'])).then((paths) => withChanged(paths, written))),
    filesHolding: async (texts, asWords) =>
      withChanged(
        await read.filesHoldingText(texts, { commit, asWords }),
        written.filter((file) => texts.some((text) => file.text.includes(text))),
      ),
    async findWords(words) {
      const found = await read.findWords(words, { commit });
      const holding = (pattern: RegExp): SourceFile[] => written.filter(({ text }) => pattern.test(text));
      return new Map(words.map((word) => [word, withChanged(found.get(word) ?? [], holding(wordPattern(word)))]));
    },
    async load(paths) {
      const others = paths.filter((path) => !changed.has(path));
      const loaded = await loadAll(fx, commit, others);
      return [
        ...written.filter(({ path }) => paths.includes(path)),
        ...loaded.flatMap((file) => (file.fault ? [] : { path: file.path, text: file.text, sendable: !file.withheld })),
      ];
    },
  };
}
