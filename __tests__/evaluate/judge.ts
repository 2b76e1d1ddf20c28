import { createGateEvaluator } from '../../src/flows/evaluate/evaluate';
import { evaluateReply } from '../../src/flows/generate/candidate';
import { problemsOf } from '../../src/flows/generate/failures';
import { fakeEffects } from '../helpers/fakes';

export const shown = (files) =>
  Object.entries(files).map(([path, text]) => ({ path, text, mode: '100644', readOnly: false, dirty: false }));

/**
 * What the gates make of a reply: the changed files, `refuse` or `unchanged`, with the notes and the problems. The files
 * are seldom a whole program, so by default the gates that read the rest of a repository are skipped.
 */
export async function judge({ instruction = '', files, reply, gates = true, skipGate = ['names', 'diagnostics'] }) {
  const all = Array.isArray(files) ? files : shown(files);
  const fx = fakeEffects(Object.fromEntries(all.map(({ path, text }) => [path, text])));
  const settings = { gates, skipGate };
  const evaluate = createGateEvaluator(fx, { instruction }, settings);
  const context = { instruction, view: { head: null, files: all }, files: all, changes: [] };
  const result = await evaluateReply(fx, settings, evaluate, { text: reply, model: '', cutOff: false }, context);
  const problems = result.kind === 'unchanged' ? [] : problemsOf(result);
  const changed = () =>
    Object.fromEntries(result.candidate.changes.map(({ path, after }) => [path, after?.text ?? null]));
  const outcome = result.kind === 'unchanged' ? 'unchanged' : problems.length > 0 ? 'refuse' : changed();
  return { outcome, notes: fx.notes, problems, report: result.report };
}

export const rightOutcomes = (example) => [example.expect, ...(example.accept_refusal ? ['refuse'] : [])];
