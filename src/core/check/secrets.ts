// Hides, in a check's output, the values of secret files and variables that a test may print.
import { redactor, type Redact } from '../model/secrets';
import { looksSecret } from '../policy/sending';
import type { Environment } from '../settings';
import { baseName } from '../text/paths';

const SECRET_DATA = /(^|[._-])(secrets?|credentials?)([._-].*)?\.(ya?ml|json|toml|ini|cfg|conf|properties|txt)$/i;
const SECRET_KEY = /secret|token|passw|pass$|pwd$|credential|private|auth$|(^|[_.-]|api)key$|salt$|(^|_)pin$/i;
const ASSIGNMENT = /["']?([\w.-]{1,100})["']?\s*[=:]\s*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.+))/g;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s@]+)@/;
const PRIVATE_KEY = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[^]{0,8000}?(-----END [A-Z0-9 ]{0,40}-----|$(?![^]))/g;

/** A shorter value, such as `true` or `3000`, is hidden alone only where its name says that it is secret. */
const SHORTEST_VALUE = 8;
const SHORTEST_SECRET = 4;
const LONGEST_PIECE = 40;
const MOST_VALUES = 5000;

/** By its name alone. `looksSecret` goes by the text too for `.npmrc`, so that one is read. */
export const mayHoldSecrets = (path: string): boolean =>
  looksSecret(path, '_auth=x') || SECRET_DATA.test(baseName(path));

/** Test runners shorten a long value to its two ends. */
function endsOf(value: string): string[] {
  const most = Math.min(value.length, LONGEST_PIECE);
  const lengths = Array.from({ length: Math.max(0, most - SHORTEST_VALUE) }, (_, at) => SHORTEST_VALUE + at);
  return lengths.flatMap((length) => [value.slice(0, length), value.slice(-length)]);
}

function secretsOf(name: string, value: string): string[] {
  const password = URL_PASSWORD.exec(value)?.slice(1) ?? [];
  if (!SECRET_KEY.test(name)) return value.length >= SHORTEST_VALUE ? [value, ...password] : password;
  return value.length >= SHORTEST_SECRET && !/^(true|false|none|null)$/i.test(value) ? [value, ...endsOf(value)] : [];
}

function secretsInLine(line: string): string[] {
  const values = [...line.matchAll(ASSIGNMENT)].flatMap(([, name = '', double, single, bare = '']) =>
    secretsOf(name, double ?? single ?? bare.replace(/\s+#.*/, '')),
  );
  const password = /\bpassword\s+(\S+)/.exec(line)?.slice(1) ?? [];
  return [...(line.length >= SHORTEST_VALUE ? [line, line.replace(/^["']|["',]+$/g, '')] : []), ...values, ...password];
}

/** `isPublic` spares a value that the model knows anyway, such as the name of one of the repository's folders. */
export function outputRedactor(
  texts: readonly string[],
  env: Environment,
  isPublic: (value: string) => boolean,
): Redact {
  const lines = texts.flatMap((text) => text.split(/[\r\n]+/)).map((line) => line.trim());
  const inFiles = lines.filter((line) => line.length < 4000 && !line.startsWith('-----')).flatMap(secretsInLine);
  const inVariables = Object.entries(env).flatMap(([name, value = '']) =>
    SECRET_KEY.test(name) && value.length >= SHORTEST_VALUE && !value.startsWith('/')
      ? [value]
      : (URL_PASSWORD.exec(value)?.slice(1) ?? []),
  );
  const values = [...new Set([...inVariables, ...inFiles])].filter((value) => value !== '' && !isPublic(value));
  const batches = Array.from({ length: Math.ceil(values.length / MOST_VALUES) }, (_, at) =>
    redactor(values.slice(at * MOST_VALUES, (at + 1) * MOST_VALUES)),
  );
  return (text) => batches.reduce((rest, redact) => redact(rest), text.replace(PRIVATE_KEY, '***'));
}
