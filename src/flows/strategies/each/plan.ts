// Chooses the files of an `each` job, and fixes the commit that they are read from.
import { filesByPath, pathsOf } from '../../../core/task/changes';
import { AgentError } from '../../../core/errors';
import type { JobPlan, Shard } from '../../../core/session/job';
import { FORMAT_VERSION } from '../../../core/session/schemas';
import { byPath } from '../../../core/text/paths';
import { choiceRefusal, type Scope } from '../../../core/policy/scope';
import type { TextFile } from '../../../core/policy/sending';
import type { PileEntry } from '../../../core/session/session';
import type { ShownFile } from '../../../core/task/files';
import type { Can } from '../../../effects';
import { announceSnapshot, asChanges, snapshotOn } from '../../proposal/base';
import { choose } from '../../view/choose';
import { contextFiles, viewOfPile } from '../../view/gather';
import { noMatch, refuseUnwritable, reportSkipped, sendable } from '../../view/sendable';

/** What the user asked for, as it was typed. */
export interface EachOptions {
  instruction: string;
  paths: readonly string[];
  /** Stands in where there are no paths. */
  pile: readonly PileEntry[];
  context: readonly string[];
  grep?: string;
  shard: Shard;
  /** --parts */
  inPieces: boolean;
}

/** The same instruction and paths give the same id, wherever in the repository they are typed. */
export function jobId({ read, journal }: Can<'read' | 'journal'>, order: EachOptions): string {
  const { instruction, paths, pile, grep, shard } = order;
  const located = paths.map((text) => read.locate(text) ?? text).sort(byPath);
  const piled = pathsOf(pile.filter(({ readOnly }) => !readOnly));
  // A job without parts keeps the id that format 1 gave it.
  const parts = [...pile.flatMap((entry) => entry.parts?.ranges ?? []), ...(order.inPieces ? ['parts'] : [])];
  return journal.digest(JSON.stringify([instruction, located, piled, grep, shard.index, shard.count, ...parts]));
}

async function contextOf(fx: Can<'read' | 'syntax'>, { context, pile }: EachOptions): Promise<ShownFile[]> {
  const readOnly = pile.filter((entry) => entry.readOnly);
  return [...(await contextFiles(fx, context)), ...(await viewOfPile(fx, readOnly)).files];
}

/** A resumed job may be given other context; a file that it had keeps its first text. */
export async function resumedPlan(fx: Can<'read' | 'syntax'>, plan: JobPlan, order: EachOptions): Promise<JobPlan> {
  const first = filesByPath(plan.context);
  return { ...plan, context: (await contextOf(fx, order)).map((file) => first.get(file.path) ?? file) };
}

export interface JobFiles {
  files: TextFile[];
  context: ShownFile[];
  parts: NonNullable<JobPlan['parts']>;
}

export async function selectFiles(
  fx: Can<'read' | 'syntax' | 'journal'>,
  scope: Scope,
  order: EachOptions,
): Promise<JobFiles> {
  const { read, journal } = fx;
  const { pile, shard, grep } = order;
  if (order.paths.length === 0 && pile.every(({ readOnly }) => readOnly)) {
    throw new AgentError('nothing', 'the pile holds no writable file', [
      'name paths, or choose files with git agent list',
    ]);
  }
  const chosen = await choose(fx, order.paths);
  refuseUnwritable(scope, chosen.named, chosen.named);
  const context = await contextOf(fx, order);
  const readOnly = new Set(pathsOf(context).filter((path) => !chosen.named.has(path)));
  const holding = grep === undefined ? undefined : await read.filesHolding(grep);
  const candidates = [...chosen.paths, ...pathsOf(pile)].filter(
    (path) => !readOnly.has(path) && (holding?.has(path) ?? true),
  );
  const outright = new Set([...chosen.named, ...pathsOf(pile)]);
  const reasons = candidates.map((path) => ({ path, reason: choiceRefusal(scope, path, outright.has(path))?.reason }));
  reportSkipped(
    fx,
    reasons.filter(({ reason }) => reason),
  );
  const writable = pathsOf(reasons.filter(({ reason }) => !reason)).sort(byPath);
  const files = sendable(fx, await read.inspect(writable), chosen.named);
  if (files.length === 0) throw noMatch([...order.paths, ...(grep === undefined ? [] : [`--grep ${grep}`])]);
  // By hash and not by position, so that clones with different untracked files still agree.
  const inShard = ({ path }: TextFile): boolean =>
    parseInt(journal.digest(path).slice(0, 8), 16) % shard.count === shard.index - 1;
  const piled = (
    await viewOfPile(
      fx,
      pile.filter((entry) => entry.parts && !entry.readOnly),
    )
  ).files;
  const parts = [
    ...Array.from(chosen.parts, ([path, { ranges }]) => ({ path, ranges })),
    ...piled.map(({ path, ranges = [] }) => ({ path, ranges })),
  ];
  return { files: shard.count === 1 ? files : files.filter(inShard), context, parts };
}

/** Commits what is dirty as the base, so that every request, now or after a resume, reads the same files. */
export async function planJob(
  fx: Can<'read' | 'save'>,
  { files, context, parts }: JobFiles,
  pieceChars?: number,
): Promise<JobPlan> {
  const { head } = fx.read;
  const dirtyPaths = pathsOf(files.filter((file) => file.dirty));
  const dirty = [
    ...sendable(fx, await fx.read.load(dirtyPaths), new Set(dirtyPaths)),
    ...context.filter((file) => file.dirty),
  ];
  const base = await snapshotOn(fx, head, asChanges(dirty));
  announceSnapshot(fx, pathsOf(dirty));
  return { version: FORMAT_VERSION, base, paths: pathsOf(files), context, parts, pieceChars };
}
