// Places a reply and runs the gates that need no repository, in process.
import type { Problem } from '../src/core/reply';
import type { Change, ShownFile } from '../src/core/task/files';
import { createGateEvaluator } from '../src/flows/evaluate/evaluate';
import type { GateFx } from '../src/flows/evaluate/gate';
import type { GateSettings } from '../src/flows/evaluate/gates';
import { evaluateReply } from '../src/flows/generate/candidate';
import { problemsOf } from '../src/flows/generate/failures';
import { syntax } from './damage';

type Judged =
  { kind: 'changed'; changes: Change[] } | { kind: 'unusable'; problems: Problem[] } | { kind: 'unchanged' };

const SETTINGS: GateSettings = {
  gates: true,
  strict: false,
  skipGate: ['names', 'diagnostics', 'instruction', 'hollow'],
};

export async function judgeReply(
  text: string,
  instruction: string,
  files: ShownFile[],
): Promise<{ outcome: Judged; notes: string[] }> {
  const notes: string[] = [];
  const fx = { syntax, ui: { note: (note: string) => void notes.push(note) } } as GateFx;
  const evaluate = createGateEvaluator(fx, { instruction }, SETTINGS);
  const context = { instruction, view: { head: null, files }, files, changes: [] };
  const result = await evaluateReply(fx, SETTINGS, evaluate, { text, model: '', cutOff: false }, context);
  if (result.kind !== 'evaluated' && result.kind !== 'unusable') return { outcome: { kind: 'unchanged' }, notes };
  if (result.kind === 'evaluated' && result.report.findings.length === 0)
    return { outcome: { kind: 'changed', changes: result.candidate.changes }, notes };
  return { outcome: { kind: 'unusable', problems: problemsOf(result) }, notes };
}
