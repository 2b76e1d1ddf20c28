// Runs every gate on a change, and makes a report of their answers and the check's.
import { summarizeCheck, type CheckResult } from '../../core/check/result';
import { asDoubts, combineResults } from '../../core/evaluate/combine';
import type { GateAnnotation, GateInput } from '../../core/evaluate/gate';
import { checkDoubts, GATE_NAMES, type GateName, type Report } from '../../core/evaluate/report';
import type { Settings } from '../../core/settings';
import type { Task } from '../../core/task/task';
import { collateralGate } from './collateral';
import { diagnosticsGate } from './diagnostics';
import type { Gate, GateFx } from './gate';
import { hollowGate } from './hollow';
import { instructionGate } from './instruction';
import { namesGate } from './names';
import { syntaxGate } from './syntax';

const GATES: Record<GateName, Gate> = {
  syntax: syntaxGate,
  collateral: collateralGate,
  names: namesGate,
  diagnostics: diagnosticsGate,
  instruction: instructionGate,
  hollow: hollowGate,
};

export type GateSettings = Pick<Settings, 'gates' | 'skipGate' | 'strict'>;

export const skippingGates = <T extends GateSettings>(settings: T, gates: readonly GateName[]): T => ({
  ...settings,
  skipGate: [...(settings.skipGate ?? []), ...gates],
});

export interface ReportOptions {
  isPending?: Task['isPending'];
  /** Gates whose findings count as doubts. */
  advisory?: readonly GateName[];
  /** The change before the formatter had it. Its author is not blamed for what that tidied. */
  unformatted?: GateInput['diffs'];
  /** Of the tool that made the change. */
  toolDoubts?: readonly GateAnnotation[];
  /** A proposal's earlier report. Its check and its caveats still hold. */
  stored?: Report;
  /** Called only if no finding settles the matter first. */
  runCheck?: () => Promise<CheckResult>;
}

export async function buildReport(
  fx: GateFx,
  input: GateInput,
  settings: GateSettings,
  { isPending, advisory = [], unformatted = input.diffs, toolDoubts = [], stored, runCheck }: ReportOptions = {},
): Promise<{ report: Report; check?: CheckResult }> {
  const names = GATE_NAMES.filter((name) => settings.gates && !settings.skipGate?.includes(name));
  const results = await Promise.all(
    names.map(async (name) => {
      const result = await GATES[name](fx, name === 'collateral' ? { ...input, diffs: unformatted } : input);
      return [name, advisory.includes(name) ? asDoubts(result) : result] as const;
    }),
  );
  const { findings, doubts, tentative } = combineResults(
    [...results, ['tool', { doubts: [...toolDoubts] }]],
    isPending,
  );
  const isSettled = findings.length > 0 || (settings.strict && doubts.length + tentative.length > 0);
  const check = isSettled ? undefined : await runCheck?.();

  const summary = check ? summarizeCheck(check) : (stored?.check ?? null);
  const otherDoubts = check
    ? checkDoubts(check, input.diffs[0]?.path)
    : (stored?.doubts.filter(({ gate }) => gate === 'check' || gate === 'tool') ?? []);
  const certain = summary?.passed ? findings : [...tentative, ...findings];
  const uncertain = [...(summary?.passed ? tentative : []), ...doubts, ...otherDoubts];
  const report: Report = {
    check: summary,
    findings: settings.strict ? [...certain, ...uncertain] : certain,
    doubts: settings.strict ? [] : uncertain,
    caveats: stored?.caveats ?? [],
    ...(stored?.origin && { origin: stored.origin }),
  };
  return { report, check };
}
