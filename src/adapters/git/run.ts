// Runs git.
import { execa, execaSync, type Result } from 'execa';
import type { Readable } from 'node:stream';
import { AgentError } from '../../core/errors';
import type { Environment } from '../../core/settings';
import { isWindows, programPath } from '../programs';

export interface GitOptions {
  input?: string | Uint8Array | Readable;
  env?: Environment;
  cwd?: string;
  /** Exit codes besides 0 that are an answer rather than a failure. */
  allow?: (code: number) => boolean;
  /** Lets a short write finish and release git's lock, even when our process group is killed. */
  shielded?: boolean;
  /** Ends before the call returns, as it must when the process is exiting. */
  inPlace?: boolean;
  /** Gives git our stdin. Its pager gets stdout, and its questions go to stderr. */
  interactive?: 'pages' | 'asks';
  /** Takes stdout as it comes, in place of the result. */
  onOutput?: (chunk: Buffer) => void;
}

export interface GitResult {
  code: number;
  bytes: Buffer;
  text: string;
  stderr: string;
}

export type Git = (args: readonly string[], options?: GitOptions) => Promise<GitResult>;

export const orNone: GitOptions = { allow: (code) => code === 1 };
export const anyExit: GitOptions = { allow: () => true };

export const splitNul = (text: string): string[] => text.split('\0').slice(0, -1);
export const joinNul = (items: readonly string[]): string => [...items, ''].join('\0');

const asBuffer = (output: unknown): Buffer =>
  output instanceof Uint8Array ? Buffer.from(output.buffer, output.byteOffset, output.byteLength) : Buffer.alloc(0);

export const gitWords = (stderr: string): string => stderr.trim().replace(/^(fatal|error): /gm, '');

// These only look, and end within moments. Waiting for them in place saves execa's streams, 5 to 10 ms a call.
const LOOK_UPS = /^(rev-parse|config|var|ls-files|ls-tree|check-attr|check-ignore|for-each-ref)$/;

// We say for each pathspec how it is meant.
const PLAIN_PATHSPECS = Object.fromEntries(
  ['LITERAL', 'GLOB', 'NOGLOB', 'ICASE'].map((kind) => [`GIT_${kind}_PATHSPECS`, undefined]),
);

export const gitIn =
  (cwd: string, env: Environment): Git =>
  async (args, options = {}) => {
    const { input, shielded, interactive, onOutput } = options;
    const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? '';
    const common = {
      cwd: options.cwd ?? cwd,
      env: { ...env, ...PLAIN_PATHSPECS, ...options.env },
      extendEnv: false,
      // execa would take a string such as 'ignore' for a stream setting.
      input: typeof input === 'string' ? Buffer.from(input) : input,
      stdin: interactive ? 'inherit' : input === undefined ? 'ignore' : 'pipe',
      stdout: interactive === 'asks' ? 2 : interactive ? 'inherit' : 'pipe',
      encoding: 'buffer',
      maxBuffer: 2 ** 30,
      stripFinalNewline: false,
      reject: false,
    } as const;
    const start = async (): Promise<Result> => {
      const child = execa(programPath('git', env), args, {
        ...common,
        detached: shielded && !isWindows,
        buffer: { stdout: !onOutput },
      });
      if (onOutput) child.stdout?.on('data', onOutput);
      return (await child) as Result;
    };
    const result =
      (options.inPlace ?? (LOOK_UPS.test(command) && !shielded))
        ? execaSync(programPath('git', env), args, common)
        : await start();
    const code = result.exitCode ?? (result.signal === 'SIGPIPE' ? 0 : undefined);
    const bytes = asBuffer(result.stdout);
    const stderr = asBuffer(result.stderr).toString();
    if (result.cause instanceof AgentError) throw result.cause;
    if (code === undefined) throw new AgentError('git', `git did not run to its end: ${result.shortMessage}`);
    if (code !== 0 && !options.allow?.(code)) {
      throw new AgentError('git', `git ${command} failed: ${gitWords(stderr)}`);
    }
    return {
      code,
      bytes,
      stderr,
      get text() {
        return bytes.toString();
      },
    };
  };
