import { judgeReply } from '../../src/flows/attempt';
import * as real from '../syntax/real-syntax';

export const shown = (files) =>
  Object.entries(files).map(([path, text]) => ({ path, text, mode: '100644', readOnly: false, dirty: false }));

/** What the gates make of a reply: the changed files, `refuse` or `unchanged`, with the notes and the problems. */
export async function judge({ instruction = '', files, reply, gates = true }) {
  const notes = [];
  const all = Array.isArray(files) ? files : shown(files);
  const tools = { syntax: real.syntax, settings: { gates }, ui: { note: (text) => notes.push(text) } };
  const state = { view: { head: null, files: all }, files: all, changes: [] };
  const result = await judgeReply(tools, { text: reply, model: '', cutOff: false }, instruction, state);
  const outcome =
    result.kind === 'changed'
      ? Object.fromEntries(result.changes.map(({ path, after }) => [path, after?.text ?? null]))
      : { unusable: 'refuse', unchanged: 'unchanged' }[result.kind];
  return { outcome, notes, problems: result.problems ?? [] };
}

export const rightOutcomes = (example) => [example.expect, ...(example.accept_refusal ? ['refuse'] : [])];
