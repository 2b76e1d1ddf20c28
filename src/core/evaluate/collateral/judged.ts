// An annotation that knows whether it is a finding or a doubt.
import type { GateAnnotation, GateResult } from '../gate';

export interface Judged extends GateAnnotation {
  isCertain: boolean;
}

export function splitByCertainty(judged: readonly Judged[]): GateResult {
  const pick = (wanted: boolean): GateAnnotation[] =>
    judged.flatMap(({ isCertain, ...annotation }) => (isCertain === wanted ? annotation : []));
  return { findings: pick(true), doubts: pick(false) };
}
