import { Meter } from '../../src/flows/generate/converse';
import { generateByModel } from '../../src/flows/generate/tries';
import { shown } from '../evaluate/judge';
import { fakeEffects } from '../helpers/fakes';

const FILES = { 'a.js': 'const a = 1;\n' };

/** Counts the requests that three tries make after `first`, which cannot be used. */
async function requestsAfter(first) {
  const request = {
    instruction: 'Rename a to b',
    view: { head: null, files: shown(FILES) },
    templates: { builtIn: { system: '', removal: '', whole: '' }, instructions: [], examples: [] },
    scope: { dirs: ['.'], masks: [] },
    attachments: [],
    rules: [],
    settings: { retries: 0, format: 'whole' },
  };
  let requests = 0;
  const wrapAsk = () => async () => ((requests += 1), { ...first, isDecided: false });
  const fx = { ...fakeEffects(FILES), post: { readsFast: async () => true } };
  await generateByModel(fx, request, { tries: 3, meter: new Meter(), first, wrapAsk });
  return requests;
}

test('an operation that the tool cannot do is not tried again by edits', async () => {
  const first = { text: '*** Rename Symbol: a.js::missing -> b', model: 'm', cutOff: false };
  expect(await requestsAfter(first)).toBe(2);
  expect(await requestsAfter({ ...first, isDecided: true })).toBe(0);
});
