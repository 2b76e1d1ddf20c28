// The `doctor` command: shows the settings, and tests the set-up.
import { AgentError } from '../core/errors';
import { withoutCredentials } from '../core/model/address';
import { SPEED_SETTINGS, type ModelReport } from '../core/model/report';
import { SETTING_KEYS, type SettingKey, type Settings } from '../core/settings';
import { asLines, table } from '../core/text/wording';
import type { Can } from '../effects';
import type { Inspect } from '../effects/configure';
import { suggestCheck } from '../flows/check/suggest';
import { measureSpeed, tryModel, type Speed } from '../flows/setup/probe';
import { defineCommand } from './define';

interface Diagnosis {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  error?: AgentError;
}

const ok = (name: string, detail: string): Diagnosis => ({ name, status: 'ok', detail });

function failed(name: string, error: unknown): Diagnosis {
  if (!(error instanceof AgentError) || error.kind === 'interrupted') throw error;
  return {
    name,
    status: 'failed',
    detail: error.message,
    error,
  };
}

function windowFinding({ window, grammar }: ModelReport): Diagnosis {
  if (window) return ok('window', `${window} tokens${grammar ? '; replies can be constrained by a grammar' : ''}`);
  const detail = 'the server does not say; set agent.context, so that a prompt too long is refused before it is sent';
  return { name: 'window', status: 'warning', detail };
}

const SPECULATION = '--spec-type ngram-simple --spec-ngram-simple-size-n 8 --spec-ngram-simple-size-m 24';

function speedFindings(speed: Speed | undefined): Diagnosis[] {
  if (!speed) return [];
  const detail = `llama-server drafted nothing; to copy unchanged lines several times faster, start it with ${SPECULATION}`;
  return [
    ok('speed', `reads ${speed.reading.toFixed(0)} tokens a second, and copies ${speed.writing.toFixed(1)}`),
    ...(speed.drafted === false ? [{ name: 'speculation', status: 'warning', detail } as const] : []),
  ];
}

/** Stops at the first failure, since each step rests on the one before. */
async function examineModel(inspect: Inspect): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  try {
    const backend = await inspect.connect(SPEED_SETTINGS);
    const report = await backend.inspect();
    const server = ok(
      'server',
      `${report.kind} at ${report.location}${report.keySource ? `, key from ${report.keySource}` : ''}`,
    );
    // A server that lists nothing has yet to show that it is there.
    if (report.models.length > 0) findings.push(server);
    const started = Date.now();
    const name = await tryModel(backend, undefined, report.model);
    const model = ok('model', `${name} answered in ${((Date.now() - started) / 1000).toFixed(1)} s`);
    // The model has answered, so a failure here only means that there is no figure.
    const speed = await measureSpeed(backend).catch(() => undefined);
    return [server, model, windowFinding(report), ...speedFindings(speed)];
  } catch (error) {
    return [...findings, failed(findings.length > 0 ? 'model' : 'server', error)];
  }
}

async function examineCheck(fx: Can<'inspect' | 'read'>, { check }: Settings): Promise<Diagnosis[]> {
  const detail = !check && fx.inspect.isInRepository ? await suggestCheck(fx) : undefined;
  return detail ? [{ name: 'check', status: 'warning', detail }] : [];
}

function shown(key: SettingKey, settings: Settings, { redact }: Inspect): Settings[SettingKey] | null {
  const value = settings[key] ?? null;
  if (typeof value !== 'string') return value;
  // The command may hold the key, and it has not run unless a server needed it.
  if (key === 'keyCommand') return '***';
  return redact(key === 'url' ? withoutCredentials(value) : value);
}

export const doctor = defineCommand({
  name: 'doctor',
  summary: 'Show each setting with its origin, and test the model',
  usage: [''],
  description: [
    'Prints every setting and where it comes from. Then tests your git identity, the server, the model, its window and ' +
      'its speed, with two short requests, and suggests a check where none is set. It changes nothing and shows no key. The exit code is that of the first test that fails.',
  ],
  arity: [0, 0],
  options: {},
  settings: ['url', 'model'],
  readsEverySetting: true,
  needs: ['inspect', 'read'],
  json: '{settings: [{key, value, origin}], checks: [{name, status, detail}]}; status is ok, warning or failed',
  examples: [
    ['git agent doctor', 'Find out why a request fails.'],
    ['git agent doctor --url http://127.0.0.1:8080', 'Test another server.'],
  ],
  anywhere: true,
  async run(fx, call) {
    const { inspect } = fx;
    const identity = await inspect.identity().then(
      (who) => ok('identity', who),
      (error: unknown) => failed('identity', error),
    );
    const findings = [identity, ...(await examineModel(inspect)), ...(await examineCheck(fx, call.settings))];
    const checks = findings.map(({ name, status, detail }) => ({ name, status, detail }));
    const settings = SETTING_KEYS.map((key) => ({
      key: `agent.${key}`,
      value: shown(key, call.settings, inspect),
      origin: call.origins[key],
    }));
    const settingRows = settings.map(({ key, value, origin }) => [key, [value ?? '-'].flat().join(' '), origin]);
    return {
      text: asLines([
        ...table(settingRows),
        '',
        ...table(checks.map(({ name, status, detail }) => [status, name, detail])),
      ]),
      json: { settings, checks },
      failure: findings.find(({ error }) => error)?.error,
    };
  },
});
