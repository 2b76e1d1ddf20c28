import { applyEdits, readReply, type FileChange, type Problem, type ReplyResult } from '..';
import { align } from '../apply/align';
import { applySplices, splicesFor } from '../apply/splice';
import type { Edit, Numbered } from '../edit';
import { parseDocument, printDocument } from '../text';
import { shownText, type Extent } from '../../view/extent';
import { hoistImports } from './hoist';
import { editParts } from './mask';
import { rewriteParts, type Revision } from './rewrite';

type File = Extent & { path: string };

const LABEL =
  /^(?::\d+(?:-\d+)?|::[\w.:]+|,? \(?lines?[ =]"?\d+(?:-\d+)?"?\)?| \((?:part|excerpt)[^)]*\))(?=[*`:\s]*$)/;

/** Models repeat a part's line numbers in the header above their block. */
function withoutLabels(reply: string, paths: readonly string[]): string {
  return reply.replace(/^.{1,400}$/gm, (line) => {
    const path = paths.find((candidate) => line.includes(candidate));
    const end = path === undefined ? 0 : line.indexOf(path) + path.length;
    const isHeader = path !== undefined && /^[#*`\s]*(?:File: ?)?[*`\s]*$/i.test(line.slice(0, end - path.length));
    return isHeader ? line.slice(0, end) + line.slice(end).replace(LABEL, '') : line;
  });
}

/** The whole new text. Every line that the revision leaves alone keeps its bytes. */
function revised({ path, text }: File, { replacements, imports }: Revision): string {
  const document = parseDocument(text);
  const lines = replacements
    .toSorted((a, b) => a.range[0] - b.range[0] || a.range[1] - b.range[1])
    .reduceRight(
      (all, { range: [first, last], lines: fresh }) => [...all.slice(0, first - 1), ...fresh, ...all.slice(last)],
      document.lines,
    );
  const hunk = { lines: align(document.lines, hoistImports(path, lines, imports)) };
  return printDocument(applySplices(document, splicesFor(hunk, document, 0)));
}

function revise(file: File, edits: readonly Numbered<Edit>[], instruction: string): Revision {
  const { path, ranges = [], readOnlyRanges = [] } = file;
  const parted = { path, lines: parseDocument(file.text).lines, ranges, readOnlyRanges };
  const refuse = (reason: string): Revision => ({ replacements: [], imports: [], problems: [{ path, reason }] });
  if (edits.some(({ kind }) => ['delete', 'rename', 'copy'].includes(kind)))
    return refuse('only a part of the file was shown, so it cannot be deleted, moved or copied');
  const wholes = edits.filter((edit) => edit.kind === 'whole');
  if (wholes.length === 0) return editParts(parted, edits);
  return wholes.length === edits.length
    ? rewriteParts(parted, wholes, instruction)
    : refuse('the reply both rewrites and edits the parts; send the parts in full, or only edits');
}

/** Applies a reply to what the model was shown, and gives whole files. */
export function applyToShown(reply: string, files: readonly File[], instruction: string): ReplyResult {
  const parted = files.filter(({ ranges }) => ranges);
  const partedPaths = parted.map(({ path }) => path);
  const texts = new Map(files.map((file) => [file.path, shownText(file)]));
  const reading = readReply(parted.length > 0 ? withoutLabels(reply, partedPaths) : reply, texts);
  if (reading.kind !== 'edits') return reading;

  const edits = reading.edits.filter((edit) => edit.kind !== 'refusal');
  const taken = new Set<unknown>(edits.filter(({ kind, path }) => kind !== 'mode' && partedPaths.includes(path)));
  const problems: Problem[] = [];
  const changes = new Map<string, FileChange>();
  for (const file of parted) {
    const { path } = file;
    const own = edits.filter((edit) => taken.has(edit) && edit.path === path);
    const revision = own.length > 0 ? revise(file, own, instruction) : undefined;
    const text = revision ? revised(file, revision) : file.text;
    problems.push(...(revision?.problems ?? []));
    if (text !== file.text) changes.set(path, { path, text });
    texts.set(path, text);
  }
  const others = applyEdits(
    reading.edits.filter((edit) => !taken.has(edit)),
    texts,
    instruction,
  );
  if (others.kind === 'unusable') problems.push(...others.problems);
  if (problems.length > 0) return { kind: 'unusable', problems };
  for (const change of others.kind === 'changes' ? others.changes : []) changes.set(change.path, change);
  return changes.size > 0 ? { kind: 'changes', changes: [...changes.values()] } : others;
}
