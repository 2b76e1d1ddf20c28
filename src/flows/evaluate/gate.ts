// The shape of a gate: a judge of changes, which alters and prints nothing.
import type { GateInput, GateResult } from '../../core/evaluate/gate';
import type { Can } from '../../effects';

/** The effects that a command needs to run the gates. */
export const GATE_NEEDS = ['read', 'syntax', 'languages'] as const;

export type GateFx = Can<(typeof GATE_NEEDS)[number]>;

export type Gate = (fx: GateFx, input: GateInput) => Promise<GateResult>;
