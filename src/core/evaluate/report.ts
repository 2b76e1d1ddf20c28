// The report: all that is known about a change, and how it is printed.
import { describeCheckSummary, type CheckResult, type CheckSummary } from '../check/result';
import { showPath } from '../text/quoting';

export const GATE_NAMES = ['syntax', 'collateral', 'names', 'diagnostics', 'instruction', 'hollow'] as const;

export type GateName = (typeof GATE_NAMES)[number];

/** A finding or a doubt. */
export interface Annotation {
  gate: GateName | 'check' | 'model' | 'tool';
  path: string;
  /** From 1, in the file as it is after the change. */
  line: number;
  message: string;
}

export interface Report {
  /** Null where none ran. */
  check: CheckSummary | null;
  /** Faults that are certain. */
  findings: Annotation[];
  /** What may be wrong. */
  doubts: Annotation[];
  /** What the model said beside its change. */
  caveats: string[];
  /** How `fix` found the change, and whether others passed too. */
  origin?: string;
}

export const EMPTY_REPORT: Report = { check: null, findings: [], doubts: [], caveats: [] };

export const hasFailed = ({ check, findings }: Report): boolean => findings.length > 0 || check?.passed === false;

/** A check has no line of its own, so its doubts stand at the top of a changed file. */
export const checkDoubts = ({ doubts = [] }: CheckResult, path = '.'): Annotation[] =>
  doubts.map((message) => ({ gate: 'check', path, line: 1, message }));

const oneLine = (text: string): string => text.replace(/\s*[\r\n]\s*/g, ' ');

/** As a compiler prints it. */
export const formatAnnotation = (level: 'error' | 'warning' | undefined, { path, line, message }: Annotation): string =>
  [`${showPath(path)}:${line}`, ...(level ? [level] : []), oneLine(message)].join(': ');

export const formatAnnotations = ({ findings, doubts }: Report): string[] => [
  ...findings.map((finding) => formatAnnotation('error', finding)),
  ...doubts.map((doubt) => formatAnnotation('warning', doubt)),
];

/** The lines of a report that belong to no place in a file. */
export const formatSummary = ({ check, caveats, origin }: Report): string[] => [
  ...(origin ? [oneLine(origin)] : []),
  ...caveats.map((caveat) => `the model says: ${oneLine(caveat)}`),
  check ? `check ${describeCheckSummary(check)}` : 'unchecked: no check ran',
];

export const formatReport = (report: Report): string[] => [...formatAnnotations(report), ...formatSummary(report)];

/** Tells the user how to get past the gates behind these findings. */
export function overrideHint(findings: readonly Annotation[]): string {
  const gates = GATE_NAMES.filter((name) => findings.some(({ gate }) => gate === name));
  const flags = gates.length > 0 ? gates.map((name) => `--skip-gate ${name}`).join(' ') : '--no-strict';
  return `if the change is right as it is, give ${flags}`;
}
