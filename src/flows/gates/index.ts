import type { Candidate, Judgement } from '../../core/gates/gate';
import { checkGate } from './check';
import { collateralGate } from './collateral';
import { formatterGate } from './formatter';
import { policyGate } from './policy';
import { syntaxGate } from './syntax';
import type { Gate, GateTools } from './tools';

/** In order. A gate whose tool or setting is missing lets every change through. */
const GATES: readonly Gate[] = [policyGate, syntaxGate, collateralGate, formatterGate, checkGate];

export type Judged = Judgement & Required<Pick<Judgement, 'changes' | 'notes'>>;

/** Passes a change through the gates, up to the first finding. */
export async function runGates(tools: GateTools, candidate: Candidate): Promise<Judged> {
  let judged: Judged = { changes: [...candidate.changes], notes: [] };
  for (const gate of GATES) {
    const {
      changes = judged.changes,
      notes = [],
      ...rest
    } = await gate(tools, { ...candidate, changes: judged.changes });
    judged = { ...judged, ...rest, changes, notes: [...judged.notes, ...notes] };
    if (judged.finding || changes.length === 0) break;
  }
  return judged;
}
