import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { cacheOf } from '../../src/adapters/model/embedded/cache';
import { shortCache } from '../helpers/cache';
import { repository, Sandbox, scratch } from '../helpers/sandbox';
import { serve } from '../helpers/server';
import { userState } from '../helpers/state';
import { canConfine, verifierOf } from './support';

const confined = canConfine ? test : test.skip;
const fetching = (url) => `node -e "fetch('${url}').then((reply) => reply.text()).then(console.log)"`;

confined('it can write neither the working tree nor the home folder, and the failure names the setting', async () => {
  const repo = repository({ 'a.txt': 'mine\n' });
  const before = userState(repo);
  const { check } = await verifierOf(repo, 'on');
  await check(`echo theirs > ${repo.path('a.txt')}; touch ${repo.path('.git/made')}`);
  expect([userState(repo), existsSync(repo.path('.git/made'))]).toEqual([before, false]);
  const { passed, summary } = await check('touch "$TMPDIR/fine" && touch ~/made');
  expect([passed, readdirSync(repo.env.HOME)]).toEqual([false, ['.gitconfig']]);
  expect(summary).toContain('agent.checkWrites');
});

confined('agent.checkWrites opens a folder, but neither the keys nor the working tree in it', async () => {
  const home = new Sandbox().write({ '.ssh/id_ed25519': 'private\n', '.npmrc': 'login\n', 'work/a.txt': 'mine\n' });
  const repo = new Sandbox(home.path('work'), { HOME: home.root });
  repo.git('init', '-q');
  const { check } = await verifierOf(repo, 'on', { checkWrites: ['~'] });
  const { output } = await check('echo yes > ~/made; echo theirs > ~/work/a.txt; cat ~/.npmrc ~/.ssh/id_ed25519');
  expect(output).toMatch(/^cat: .*No such file or directory\n$/);
  expect([home.read('made'), repo.read('a.txt')]).toEqual(['yes\n', 'mine\n']);
});

confined('it has only its own loopback; the set-up, and agent.sandbox=network, have the network', async () => {
  let requests = 0;
  const url = await serve((_, response) => response.end(`request ${++requests}`));
  const repo = repository({ 'a.txt': '' });
  const { check } = await verifierOf(repo, 'on', { checkSetup: `${fetching(url)} > got` });
  const refused = await check(`cat got; ${fetching(url)}`);
  expect([refused.passed, refused.output.split('\n')[0], requests]).toEqual([false, 'request 1', 1]);
  expect(refused.summary).toContain('agent.sandbox');
  const own = `const s = http.createServer((_, r) => r.end('own')).listen(0, '127.0.0.1', async () => { console.log(await (await fetch('http://127.0.0.1:' + s.address().port)).text()); process.exit() })`;
  expect(await check(`node -e "${own}"`, {}, { setUpOnce: true })).toMatchObject({ output: 'own\n', sandbox: 'on' });
  const open = await verifierOf(repo, 'network');
  expect((await open.check(fetching(url))).output).toBe(`request ${requests}\n`);
});

confined("it cannot reach the embedded model's daemon", async () => {
  const env = { XDG_CACHE_HOME: shortCache() };
  const { sockets } = cacheOf({ env });
  mkdirSync(sockets, { recursive: true });
  const daemon = createServer((socket) => socket.end('reached')).listen(join(sockets, 'own'));
  const command = `node -e "net.connect('${join(sockets, 'own')}').pipe(process.stdout)"`;
  const outputWith = async (sandbox) =>
    (await (await verifierOf(repository({ 'a.txt': '' }, { env }), sandbox)).check(command)).output;
  const [open, closed] = [await outputWith('off'), await outputWith('on')];
  daemon.close();
  expect(open).toContain('reached');
  expect(closed).toContain('ENOENT');
});

confined('a process that leaves its group ends with the check', async () => {
  const folder = scratch();
  const { check } = await verifierOf(repository({ 'a.txt': '' }), 'on', { checkWrites: [folder] });
  const log = join(folder, 'log');
  await check(
    `setsid sh -c 'for n in $(seq 300); do echo >> ${log}; sleep 0.01; done' & until test -s ${log}; do :; done`,
  );
  const atTheEnd = readFileSync(log, 'utf8');
  await check('sleep 0.2');
  expect(readFileSync(log, 'utf8')).toBe(atTheEnd);
});

(process.platform === 'linux' ? test : test.skip)(
  'where the sandbox does not work, the check runs and says so',
  async () => {
    const tools = new Sandbox().write({ bwrap: '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1\n' });
    chmodSync(tools.path('bwrap'), 0o755);
    const repo = repository({ 'a.txt': '' });
    const { check, notes } = await verifierOf(repo, 'on', { env: { PATH: `${tools.root}:${repo.env.PATH}` } });
    expect(await check('true')).toMatchObject({ passed: true, sandbox: 'off' });
    expect(notes).toEqual(['the check runs unconfined: the sandbox does not work here (bwrap: No permissions)']);
  },
);
