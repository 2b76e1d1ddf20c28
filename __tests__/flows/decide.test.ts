import { hintedKinds } from '../../src/core/operations/operands';
import { decideOperations } from '../../src/flows/generate/decide';
import { shown } from '../evaluate/judge';
import { fakeEffects } from '../helpers/fakes';

const FILES = {
  'shop/__init__.py': 'from .rate import base_fee\n',
  'shop/rate.py': [
    'class FeeError(Exception):\n    pass\n',
    'class VatError(Exception):\n    pass\n',
    'def base_fee(amount) -> int:\n    return amount\n',
    'def add_vat(amount):\n    return amount\n',
  ].join('\n\n'),
  'shop/cart.py': 'class Cart:\n    def line_total(self):\n        return 1\n',
  'web/cart.py': 'def line_total():\n    return 1\n',
  'web/price.js': 'export function showPrice(value) {}\n',
};

/** Gives the answers in turn. Each must be one that the question's grammar spells. */
async function decide(instruction, answers, takesGrammar = true) {
  const fx = fakeEffects(FILES);
  const [left, prompts] = [[...answers], []];
  const post = { ...fx.post, takesGrammar: async () => takesGrammar };
  const ask = async (prompt) => (prompts.push(prompt), { text: left.shift(), model: 'm', cutOff: false });
  const view = { files: shown({ 'shop/cart.py': FILES['shop/cart.py'] }) };
  const template = { builtIn: async () => 'Fill in the form.' };
  const decided = await decideOperations({ ...fx, post, template }, { instruction, finds: true }, view, ask);
  expect(left).toEqual([]);
  return { ...decided, prompts };
}

test.each([
  ['Rename base_fee to toll', ['old name: base_fee\nnew name: toll'], 'Rename Symbol: shop/rate.py::base_fee -> toll'],
  [
    'Rename the base fee function to toll',
    ['old name: base_fee\nnew name: toll'],
    'Rename Symbol: shop/rate.py::base_fee -> toll',
  ],
  [
    'Rename base_fee to net_fee and add_vat to with_vat',
    ['old name: base_fee\nnew name: net_fee', 'old name: add_vat\nnew name: with_vat'],
    'Rename Symbol: shop/rate.py::base_fee -> net_fee\n*** Rename Symbol: shop/rate.py::add_vat -> with_vat',
  ],
  [
    'Rename base_fee to toll, but keep shop.base_fee',
    ['old name: base_fee\nnew name: toll'],
    'Rename Symbol: shop/rate.py::base_fee -> toll, exported under the old name',
  ],
  [
    'Rename line_total to subtotal',
    ['old name: line_total\nnew name: subtotal', 'line_total in web/cart.py'],
    'Rename Symbol: web/cart.py::line_total -> subtotal',
  ],
  [
    'Rename rate.py to fares.py',
    ['move: the file itself\nfrom: rate.py\nto: fares.py'],
    'Move File: shop/rate.py -> shop/fares.py',
  ],
  [
    'Rename prices.js to money.js',
    ['move: the file itself\nfrom: price.js\nto: money.js'],
    'Move File: web/price.js -> web/money.js',
  ],
  [
    'Merge rate.py into shop/cart.py',
    ['move: everything\nfrom: rate.py\nto: cart.py'],
    'Move Symbol: shop/rate.py::* -> shop/cart.py',
  ],
  [
    'Move the errors of rate.py to a new file called faults',
    ['move: some definitions\nfrom: rate.py\nto: faults.py', 'what moves: errors'],
    'Move Symbol: shop/rate.py::FeeError, VatError -> shop/faults.py',
  ],
  [
    'Move add_vat to a new vat.py, and rename it to with_vat',
    ['old name: add_vat\nnew name: with_vat', 'move: add_vat\nfrom: rate.py\nto: vat.py'],
    'Rename Symbol: shop/rate.py::add_vat -> with_vat\n*** Move Symbol: shop/rate.py::with_vat -> shop/vat.py',
  ],
  [
    'Create a class Tolls for the functions in rate.py',
    ['class: Tolls\nmethods: all functions'],
    'Move Symbol: shop/rate.py::base_fee, add_vat -> shop/rate.py::Tolls',
  ],
  [
    'Add a parameter exact to base_fee, false by default. All calls but the tests pass true',
    ['new parameter: exact\ndefault: False\ncalls: except in tests, True'],
    'Add Parameter: shop/rate.py::base_fee(exact: bool = False) -> calls pass exact=True except in tests',
  ],
  [
    'Add a boolean parameter short to showPrice',
    ['new parameter: short\ndefault: False\ncalls: unchanged'],
    'Add Parameter: web/price.js::showPrice(short = false)',
  ],
])('%s', async (instruction, answers, operation) => {
  const { first, prompts, offer } = await decide(instruction, answers);
  expect([first?.text, offer]).toEqual([`*** ${operation}`, undefined]);
  answers.forEach((answer, at) => expect(prompts[at].grammar).toContain(JSON.stringify(answer)));
  expect(JSON.stringify(prompts)).not.toContain('return amount');
});

test.each([
  ['In base_fee, rename amount to sum', ['old name: amount']],
  ['Add a check to base_fee that its parameter is not 0', ['new parameter: none']],
  ['Move the rounding in base_fee to a new round.py', ['move: some lines of a function']],
  ['Give base_fee a parameter for the customer', []],
  ['base_fee should return 2', []],
  [
    'Move the old code of rate.py to a new old.py',
    ['move: some definitions\nfrom: rate.py\nto: old.py', 'chosen: FeeError, VatError, base_fee, add_vat'],
  ],
])('it is left to edits: %s', async (instruction, answers) => {
  const { first, offer } = await decide(instruction, answers);
  expect([first, offer]).toEqual([undefined, undefined]);
});

test('a parameter whose effect is stated leaves its function to be finished', async () => {
  const answers = ['new parameter: exact\ndefault: False\ncalls: unchanged'];
  const instruction = 'Add a parameter exact to base_fee, false by default';
  expect((await decide(instruction, answers)).unfinished).toBeUndefined();
  expect((await decide(`${instruction}. If it is set, do not round`, answers)).unfinished.name).toBe('base_fee');
});

test.each([
  ['Add a parameter to base_fee with the base as True, and all calls have log=False', /default: False|parameter: base/],
  ['Add a parameter log to base_fee, true by default. Calls in tests pass false', /everywhere/],
  ['Merge rate.py into cart.py of the shop', /from: cart/],
  ['Move add_vat of rate.py, a part of the cart, to a new fees.py', /from: cart|file itself/],
  ['Move add_vat and base_fee into a new fees.py', /some lines/],
  ['Move the functions outside a class in rate.py to a new fees.py', /everything|file itself/],
])('no answer contradicts the instruction: %s', async (instruction, contradiction) => {
  const fx = fakeEffects(FILES);
  const ask = jest.fn(async () => ({ text: 'NO CHANGES' }));
  const effects = {
    ...fx,
    post: { ...fx.post, takesGrammar: async () => true },
    template: { builtIn: async () => '' },
  };
  await decideOperations(effects, { instruction, finds: true }, { files: [] }, ask);
  expect(ask.mock.calls[0][0].grammar).not.toMatch(contradiction);
});

test('an operation that leaves out a new name of the instruction is refused', async () => {
  const instruction = 'Wrap the arguments of base_fee in FeeOptions, in a new file options.py';
  await expect(decide(instruction, ['move: base_fee\nfrom: rate.py\nto: options.py'])).rejects.toMatchObject({
    kind: 'reply',
    message: expect.stringContaining('leaves out FeeOptions'),
  });
});

test.each([
  [' and add a docstring', 'add a docstring'],
  ['. Also, make it return 0 for None.', 'make it return 0 for None'],
  [', then remove add_vat', 'remove add_vat'],
  [' and fix the imports. Make sure that the tests pass.', undefined],
  [' and update the repository accordingly', undefined],
])('a rename that goes on with %j leaves out %j', async (rest, remainder) => {
  const decided = decide(`Rename base_fee to toll${rest}`, ['old name: base_fee\nnew name: toll']);
  const outcome = await decided.then(({ first }) => first.text).catch(({ message }) => message);
  expect(outcome).toBe(
    remainder ? `that leaves out "${remainder}"` : '*** Rename Symbol: shop/rate.py::base_fee -> toll',
  );
});

test('an answer that the grammar did not hold is read as a reply', async () => {
  const reply = '*** Rename Symbol: shop/rate.py::base_fee -> toll';
  expect((await decide('Rename base_fee to toll', [reply])).first.text).toBe(reply);
});

test.each([
  ['split_at drops the separator', false],
  ['merge_sort is slow on a movie list', false],
  ['Split rate.py in two', true],
  ['Try putting fee in tolls.py', true],
])('whether %j hints at a move', (instruction, hints) => {
  expect(hintedKinds(instruction).includes('moveSymbols')).toBe(hints);
});

test('without a grammar, the request for edits offers real names, where the instruction hints at an operation', async () => {
  const offer = async (instruction) => (await decide(instruction, [], false)).offer;
  expect((await offer('Rename base_fee to toll')).rule).toMatch(
    /Rename Symbol: " \("shop\/rate.py::base_fee"\).*"toll"/,
  );
  expect((await offer('Add an optional boolean parameter to base_fee')).rule).toContain('Add Parameter');
  expect(await offer('Make base_fee fail when its argument is negative')).toBeUndefined();
  expect(await offer('Make base_fee print the name of the ship')).toBeUndefined();
});
