import { AgentError } from '../core/errors';
import { withoutCredentials } from '../core/model/address';
import { type ModelReport, TRIAL, TRIAL_SETTINGS } from '../core/model/report';
import { SETTING_KEYS, type SettingKey, type Settings } from '../core/settings';
import { asLines, table } from '../core/wording';
import type { Inspect } from '../effects/configure';
import { defineCommand } from './define';

interface Finding {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  error?: AgentError;
}

const ok = (name: string, detail: string): Finding => ({ name, status: 'ok', detail });

function failed(name: string, error: unknown): Finding {
  if (!(error instanceof AgentError) || error.kind === 'interrupted') throw error;
  return {
    name,
    status: 'failed',
    detail: error.message,
    error,
  };
}

function windowFinding({ window, grammar }: ModelReport): Finding {
  if (window) return ok('window', `${window} tokens${grammar ? '; replies can be constrained by a grammar' : ''}`);
  const detail = 'the server does not say; set agent.context, so that a prompt too long is refused before it is sent';
  return { name: 'window', status: 'warning', detail };
}

/** Stops at the first failure, since each step rests on the one before. */
async function examineModel(inspect: Inspect): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    const backend = await inspect.connect(TRIAL_SETTINGS);
    const report = await backend.inspect();
    const server = ok(
      'server',
      `${report.kind} at ${report.location}${report.keySource ? `, key from ${report.keySource}` : ''}`,
    );
    // A server that lists nothing has yet to show that it is there.
    if (report.models.length > 0) findings.push(server);
    const { model, usage } = await backend.complete(TRIAL);
    return [server, ok('model', `${model} answered in ${usage.seconds.toFixed(1)} s`), windowFinding(report)];
  } catch (error) {
    return [...findings, failed(findings.length > 0 ? 'model' : 'server', error)];
  }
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
    'Prints every setting and where it comes from. Then tests your git identity, the server, the model (with one short ' +
      'request) and its window. It changes nothing and shows no key. The exit code is that of the first test that fails.',
  ],
  arity: [0, 0],
  options: {},
  settings: ['url', 'model'],
  readsEverySetting: true,
  needs: ['inspect'],
  json: '{settings: [{key, value, origin}], checks: [{name, status, detail}]}; status is ok, warning or failed',
  examples: [
    ['git agent doctor', 'Find out why a request fails.'],
    ['git agent doctor --url http://127.0.0.1:8080', 'Test another server.'],
  ],
  anywhere: true,
  async run({ inspect }, call) {
    const identity = await inspect.identity().then(
      (who) => ok('identity', who),
      (error: unknown) => failed('identity', error),
    );
    const findings = [identity, ...(await examineModel(inspect))];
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
