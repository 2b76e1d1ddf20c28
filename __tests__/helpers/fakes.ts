import { wordPattern } from '../../src/core/names/words';
import { looksSecret } from '../../src/core/policy/sending';
import { codebaseWith } from '../../src/flows/evaluate/codebase';
import { syntax } from '../syntax/real-syntax';

/** Effects over files in memory, with the real parsers. `notes` gets what would go to stderr. */
export function fakeEffects(files = {}) {
  const notes = [];
  const say = (text) => void notes.push(text);
  const load = (path) =>
    Object.hasOwn(files, path)
      ? { path, text: files[path], mode: '100644', withheld: looksSecret(path, files[path]) ? 'secret' : undefined }
      : { path, fault: 'missing' };
  const read = {
    head: null,
    filesIn: async () => Object.keys(files),
    filesHoldingText: async (texts) =>
      Object.keys(files).filter((path) => texts.some((text) => files[path].includes(text))),
    findWords: async (words) =>
      new Map(words.map((word) => [word, Object.keys(files).filter((path) => wordPattern(word).test(files[path]))])),
    load: async (paths) => paths.map(load),
    surroundings: async () => ({ folders: new Map(), converted: new Set() }),
  };
  const ui = { note: say, warn: say, hint: say, progress: () => ({ update() {}, stop() {} }) };
  return {
    read,
    syntax,
    ui,
    notes,
    languages: { serverFor: () => undefined },
    post: { window: async () => undefined },
  };
}

/** Runs one gate on a change to `files`. In `changed`, null deletes a file. */
export async function runGate(gate, files, changed, input = {}) {
  const fx = fakeEffects(files);
  const diffs = Object.entries(changed).map(([path, after]) => ({
    path,
    before: files[path],
    after: after ?? undefined,
  }));
  const result = await gate(fx, { instruction: '', shown: [], diffs, codebase: codebaseWith(fx, diffs), ...input });
  return { findings: [], doubts: [], ...result };
}
