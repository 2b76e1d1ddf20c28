// Which files may be sent to a model.
import type { FileMode } from '../reply/result';
import { AgentError } from '../errors';
import { inMebibytes, LIMITS } from '../limits';
import { baseName } from '../text/paths';
import { somePaths } from '../text/wording';

export const UNSENDABLE = {
  missing: 'does not exist',
  unreadable: 'cannot be read',
  folder: 'is a folder',
  special: 'is not a regular file',
  large: `is larger than ${inMebibytes(LIMITS.fileBytes)}`,
  binary: 'is binary, or text in UTF-16',
  encoding: 'is not valid UTF-8',
  transcoded: 'has a working-tree-encoding attribute',
  symlink: 'is a symlink, or beneath one',
  submodule: 'is inside a submodule or another repository',
  spelling: "is inside git's own files, or its name holds a control character",
} as const;

export const WITHHELD = {
  secret: 'is a likely secret',
  ignored: 'is ignored by git',
  filtered: 'has a git filter attribute',
} as const;

export type Unsendable = keyof typeof UNSENDABLE;
export type Withheld = keyof typeof WITHHELD;

export interface Screened {
  path: string;
  fault?: undefined;
  /** Why it is sent only after `pile add --force`. */
  withheld?: Withheld;
}

export interface TextFile extends Screened {
  bytes: number;
  mode: FileMode;
  /** It differs from HEAD, or is not in it. */
  dirty: boolean;
}

export interface Faulty {
  path: string;
  fault: Unsendable;
}

export type Inspected<T extends Screened = Screened> = T | Faulty;

const SECRET_NAME =
  /^(\.env(rc)?(\..+)?|.+\.env|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|.+\.(key|p12|pfx|jks|keystore|ppk|tfstate)|[._]netrc|\.(pgpass|pypirc|git-credentials|htpasswd)|credentials(\.json)?)$/;
const SAMPLE_NAME = /\.(example|sample|template|dist)$/;
const KEY_MATERIAL = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY( BLOCK)?-----(\s*$|\\[rn])/m;
const REGISTRY_TOKEN = /_(authToken|auth|password)\s*=\s*[^$\s]/;

export function looksSecret(path: string, text: string): boolean {
  const name = baseName(path).toLowerCase();
  if (SECRET_NAME.test(name) && !SAMPLE_NAME.test(name)) return true;
  return KEY_MATERIAL.test(text) || (name === '.npmrc' && REGISTRY_TOKEN.test(text));
}

/** Why this file may not be sent, or needs --force; undefined if it may be sent. */
export const whyUnsendable = (file: Inspected): string | undefined =>
  file.fault ? UNSENDABLE[file.fault] : file.withheld && WITHHELD[file.withheld];

export function checkPileSize(files: readonly { path: string; bytes: number }[]): void {
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) <= LIMITS.pileBytes) return;
  const largest = files.toSorted((a, b) => b.bytes - a.bytes).map(({ path }) => path);
  throw new AgentError(
    'usage',
    `the files hold more than ${inMebibytes(LIMITS.pileBytes)}; the largest are ${somePaths(largest)}`,
    ['choose fewer, or send them one at a time with git agent each'],
  );
}
