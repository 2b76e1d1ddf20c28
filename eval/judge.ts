// Places a reply and runs the gates that need no more than the shown files, in process.
import type { Outcome } from '../src/core/evaluate/select';
import type { ShownFile } from '../src/core/task/files';
import { createGateEvaluator } from '../src/flows/evaluate/evaluate';
import type { GateFx } from '../src/flows/evaluate/gate';
import type { GateSettings } from '../src/flows/evaluate/gates';
import { evaluateReply } from '../src/flows/generate/candidate';
import { syntax } from './damage';

const SETTINGS: GateSettings = { gates: true, strict: false, skipGate: ['names', 'diagnostics'] };

/** The repository holds nothing but `files`. */
export async function judgeReply(text: string, instruction: string, files: ShownFile[]): Promise<Outcome> {
  const read: Partial<GateFx['read']> = {
    filesIn: async () => files.map(({ path }) => path),
    filesHoldingText: async () => [],
  };
  const fx = { syntax, read, ui: { note: (): void => undefined } as Partial<GateFx['ui']> } as GateFx;
  const evaluate = createGateEvaluator(fx, { instruction }, SETTINGS);
  const context = { instruction, view: { head: null, files }, files, changes: [] };
  return evaluateReply(fx, SETTINGS, evaluate, { text, model: '', cutOff: false }, context);
}
