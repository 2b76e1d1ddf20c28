// A real repository with the real languages effect, in process.
import { createFiles } from '../../src/adapters/git/files';
import { createHistory } from '../../src/adapters/git/history';
import { findLocation } from '../../src/adapters/git/repository';
import { createLanguages } from '../../src/adapters/lsp';
import { cleanUpAll } from '../../src/adapters/temporary';
import { resolveSettings } from '../../src/core/settings';
import { codebaseWith } from '../../src/flows/evaluate/codebase';
import { diagnosticsGate } from '../../src/flows/evaluate/diagnostics';
import { fakeEffects } from '../helpers/fakes';

afterEach(cleanUpAll);

const places = (annotations = []) => annotations.map(({ path, line, message }) => `${path}:${line}: ${message}`);

export async function openProject(
  sandbox,
  { env: extra = {}, trustProject = false, seconds, signal = new AbortController().signal } = {},
) {
  const env = { ...sandbox.env, ...extra };
  const { repository } = await findLocation(sandbox.root, env);
  const { settings } = resolveSettings({ flags: {}, env: {}, config: [] });
  const { ui, syntax } = fakeEffects();
  const context = { env, ui, signal, cwd: sandbox.root, settings: { ...settings, trustProject } };
  const read = { ...createFiles(repository, context), ...createHistory(repository, context) };
  const fx = { ui, syntax, read, languages: createLanguages(repository, context, seconds) };
  return {
    languages: fx.languages,
    /** Runs the gate on a change to the working tree, or to `commit`. In `changed`, null deletes a file. */
    async judge(changed, commit) {
      const old = await codebaseWith(fx, [], commit).load(Object.keys(changed));
      const diffs = Object.entries(changed).map(([path, after]) => ({
        path,
        before: old.find((file) => file.path === path)?.text,
        after: after ?? undefined,
      }));
      const codebase = codebaseWith(fx, diffs, commit);
      const { findings, doubts, accepted } = await diagnosticsGate(fx, { instruction: '', shown: [], diffs, codebase });
      return { findings: places(findings), doubts: places(doubts), accepted };
    },
  };
}
