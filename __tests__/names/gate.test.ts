import { readdirSync, readFileSync } from 'node:fs';
import { codebaseWith } from '../../src/flows/evaluate/codebase';
import { namesGate } from '../../src/flows/evaluate/names';
import { fakeEffects, runGate } from '../helpers/fakes';

const messages = (annotations) => annotations.map(({ path, line, message }) => `${path}:${line}: ${message}`);

describe('an invented method in yargs', () => {
  const folder = `${__dirname}/../../node_modules/yargs/build/lib`;
  const names = readdirSync(folder).filter((name) => name.endsWith('.js'));
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(`${folder}/${name}`, 'utf8')]));
  const usage = '__classPrivateFieldGet(this, _YargsInstance_usage, "f")';
  const judge = (call) =>
    runGate(namesGate, files, {
      'yargs-factory.js': files['yargs-factory.js'].replace(`${usage}.deferY18nLookup('Show version number')`, call),
    });

  test.each(['', 'this.', `${usage}.`])('is refused after %j', async (receiver) => {
    const { findings } = await judge(`${receiver}printVersion('Print the version')`);
    expect(messages(findings)).toEqual([expect.stringContaining('printVersion')]);
  });

  test('is told from a real one', async () => {
    expect(await judge(`${usage}.showVersion('log')`)).toEqual({ findings: [], doubts: [] });
  });
});

const RATE = 'def fee(n):\n    return n\n';
const TILL = 'from rate import fee\n\nfee(1)\n';

test('a broken caller is reported in its own file, and depends on the changed one', async () => {
  const { findings } = await runGate(namesGate, { 'rate.py': RATE, 'till.py': TILL }, { 'rate.py': null });
  expect(findings).toEqual([expect.objectContaining({ path: 'till.py', line: 1, related: ['rate.py'] })]);
});

test('a whole rename, and a fault that was there before, are silent', async () => {
  const files = { 'rate.py': RATE, 'till.py': `${TILL}ghost(fee())\n` };
  const changed = Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text.replaceAll('fee', 'toll')]),
  );
  changed['till.py'] = changed['till.py'].replace('ghost(toll())', 'ghost(toll(2))');
  expect(await runGate(namesGate, files, changed)).toEqual({ findings: [], doubts: [] });
});

test('CRLF and a byte order mark change nothing', async () => {
  const save = (text) => `\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`;
  const files = { 'rate.py': save(RATE), 'till.py': save(TILL) };
  const { findings } = await runGate(namesGate, files, { 'till.py': save(`${TILL}fees("é")`) });
  expect(messages(findings)).toEqual(['till.py:4: fees is not defined or imported; did you mean fee?']);
});

test('names from a file that may not be sent are not suggested', async () => {
  const key = `KEY = """-----BEGIN RSA PRIVATE KEY-----\n${'A'.repeat(64)}\n-----END RSA PRIVATE KEY-----"""\n`;
  const judge = async (vault) =>
    messages(
      (await runGate(namesGate, { 'vault.py': vault }, { 'till.py': 'import vault\nvault.hiden()\n' })).findings,
    );
  expect(await judge('def hidden(): pass\n')).toEqual(['till.py:2: vault.py has no hiden; did you mean hidden?']);
  expect(await judge(`${key}def hidden(): pass\n`)).toEqual(['till.py:2: vault.py has no hiden']);
});

test.each([
  [0, 'def fee(n):\n    return abs(n) + 1\n'],
  [1, 'def toll(n):\n    return n.gross_weight() + n.net_weight()\n'],
])('the repository is searched for words %i times after %j', async (count, after) => {
  const fx = fakeEffects({ 'rate.py': RATE, 'till.py': TILL });
  const findWords = jest.spyOn(fx.read, 'findWords');
  const diffs = [{ path: 'rate.py', before: RATE, after }];
  await namesGate(fx, { instruction: '', shown: [], diffs, codebase: codebaseWith(fx, diffs) });
  expect(findWords).toHaveBeenCalledTimes(count);
});

test('a new name is only doubted in a file that gets its names from its host', async () => {
  const result = await runGate(namesGate, { 'conf.py': 'configure(1)\n' }, { 'conf.py': 'configure(1)\nextend(2)\n' });
  expect([result.findings.length, result.doubts.length]).toEqual([0, 1]);
});
