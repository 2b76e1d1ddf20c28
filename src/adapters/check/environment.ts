import { KEY_VARIABLES } from '../../core/model/keys';
import type { Environment } from '../../core/settings';

// Ours may hold a key or a way to one, and the others would lead back into the user's repository.
const PRIVATE_VARIABLE =
  /^(GIT_AGENT_(URL|KEY.*)|OPENAI_BASE_URL|LLM_(PATH_CWD|CODE_LOCALHOST_API)|GIT_CONFIG_(KEY|VALUE)_\d+|OLDPWD|INIT_CWD|npm_config_local_prefix)$/;
// A shorter key, such as a local server's `none`, occurs in other values by chance.
const SHORTEST_KEY = 8;

/** The user's variables, without keys, copies of keys and `gitVariables`. */
export function inheritable(env: Environment, gitVariables: readonly string[]): Environment {
  const keys = KEY_VARIABLES.flatMap((name) => env[name] ?? []).filter((key) => key.length >= SHORTEST_KEY);
  const isPrivate = (name: string, value = ''): boolean =>
    gitVariables.includes(name) ||
    KEY_VARIABLES.includes(name) ||
    PRIVATE_VARIABLE.test(name) ||
    keys.some((key) => value.includes(key));
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => !isPrivate(name, value)));
}
