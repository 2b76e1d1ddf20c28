// Merges the answers of all gates into the findings and doubts of one report.
import { byPath } from '../text/paths';
import type { GateAnnotation, GateResult } from './gate';
import type { Annotation } from './report';

export interface GateVerdict {
  findings: Annotation[];
  doubts: Annotation[];
  /** Findings that stand unless the check passes. */
  tentative: Annotation[];
}

type Labelled = GateAnnotation & { gate: Annotation['gate'] };

const placeOf = ({ path, line }: GateAnnotation): string => `${line}:${path}`;

const inFileOrder = (annotations: readonly Labelled[]): Annotation[] =>
  annotations
    .map(({ gate, path, line, message }) => ({ gate, path, line, message }))
    .sort((a, b) => byPath(a.path, b.path) || a.line - b.line);

export const asDoubts = ({ findings = [], doubts = [], accepted }: GateResult): GateResult => ({
  doubts: [...findings, ...doubts],
  accepted,
});

/**
 * `results` are in the gates' order. What depends on a pending file is left out, since that file may yet change.
 * In a file that does not parse, the other gates' annotations are noise, and are left out too.
 */
export function combineResults(
  results: readonly (readonly [Annotation['gate'], GateResult])[],
  isPending: (path: string) => boolean = () => false,
): GateVerdict {
  const accepted = new Set(results.flatMap(([, result]) => result.accepted ?? []));
  const stands = ({ path, related = [], tentative }: GateAnnotation): boolean =>
    !(tentative && accepted.has(path)) && ![path, ...related].some(isPending);
  const collect = (level: 'findings' | 'doubts'): Labelled[] =>
    results.flatMap(([gate, result]) => (result[level] ?? []).filter(stands).map((one) => ({ ...one, gate })));

  const all = collect('findings');
  const broken = new Set(all.filter(({ gate }) => gate === 'syntax').map(({ path }) => path));
  const firstGateAt = new Map<string, Annotation['gate']>();
  // Two gates often see one fault, as names and diagnostics do. The first to speak of a line keeps it.
  const isNews = (annotation: Labelled): boolean => {
    const { gate, path } = annotation;
    if (broken.has(path) && gate !== 'syntax' && gate !== 'diagnostics') return false;
    if (!annotation.tentative && !firstGateAt.has(placeOf(annotation))) firstGateAt.set(placeOf(annotation), gate);
    return annotation.tentative === true || firstGateAt.get(placeOf(annotation)) === gate;
  };
  const findings = all.filter(isNews);
  return {
    findings: inFileOrder(findings.filter(({ tentative }) => !tentative)),
    tentative: inFileOrder(findings.filter(({ tentative }) => tentative)),
    doubts: inFileOrder(collect('doubts').filter(isNews)),
  };
}
