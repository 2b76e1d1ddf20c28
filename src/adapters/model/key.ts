// Finds the API key in the environment or through agent.keyCommand.
import { execa } from 'execa';
import { AgentError } from '../../core/errors';
import type { Address } from '../../core/model/address';
import { keyVariableFor } from '../../core/model/keys';
import type { Context } from '../context';
import { programPath } from '../programs';

export interface Key {
  value: string;
  source: string;
}

async function runKeyCommand(command: string, { cwd, env, signal }: Context): Promise<string> {
  const result = await execa(programPath('sh', env), ['-c', command], {
    cwd,
    env,
    stdin: 'ignore',
    reject: false,
    cancelSignal: signal,
  });
  const key = result.stdout.trim().split('\n')[0];
  if (key && !result.failed) return key;
  // Neither the command nor its output is quoted: either may hold the key.
  const outcome = result.failed ? `failed (${result.signal ?? `exit ${result.exitCode}`})` : 'printed nothing';
  throw new AgentError('usage', `agent.keyCommand ${outcome}`, ['run it in your shell to see why']);
}

async function lookUp(address: Address, context: Context): Promise<Key | undefined> {
  const { env, settings } = context;
  if (env.GIT_AGENT_KEY) return { value: env.GIT_AGENT_KEY, source: 'GIT_AGENT_KEY' };
  if (settings.keyCommand)
    return { value: await runKeyCommand(settings.keyCommand, context), source: 'agent.keyCommand' };
  const source = keyVariableFor(address, env);
  return source && env[source] ? { value: env[source], source } : undefined;
}

export async function findKey(address: Address, context: Context): Promise<Key | undefined> {
  const key = await lookUp(address, context);
  if (!key) return undefined;
  const value = key.value.trim();
  if (/^[ -~]+$/.test(value)) return { ...key, value };
  throw new AgentError('usage', `the key from ${key.source} is blank or holds characters that a header cannot carry`);
}
