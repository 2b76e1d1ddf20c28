import { makeScope } from '../../src/core/policy/scope';
import { applyRefactoring } from '../../src/flows/refactor/apply';
import { fakeEffects } from '../helpers/fakes';

export function effectsOver(files) {
  const fx = fakeEffects(files);
  return {
    ...fx,
    read: { ...fx.read, scope: async () => makeScope(['.']) },
    search: { filesHoldingUtf16: async () => [] },
  };
}

/** The changed files, with null for a deleted one, and the doubts as `PATH:LINE`. */
export async function refactor(files, ...refactorings) {
  let overlay = { diffs: [] };
  for (const refactoring of refactorings) overlay = await applyRefactoring(effectsOver(files), refactoring, overlay);
  return {
    changed: Object.fromEntries(overlay.diffs.map(({ path, after }) => [path, after ?? null])),
    doubts: overlay.doubts.map(({ path, line }) => `${path}:${line}`),
  };
}

export const symbol = (typed) =>
  typed.includes('::') ? { path: typed.split('::')[0], name: typed.split('::')[1] } : { name: typed };

export const refusal = (kind, words) => ({ kind, message: expect.stringMatching(words) });

export const lines = (...all) => `${all.join('\n')}\n`;
