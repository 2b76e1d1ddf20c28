// Keeps API keys out of messages and replies.
import { AgentError } from '../errors';
import { literalPattern } from '../text/patterns';

export type Redact = (text: string) => string;

/** Anything shorter is likely a dummy, such as `ollama` or `x`, that ordinary text holds by chance. */
const REAL_KEY_LENGTH = 12;

/**
 * Never for a reply's text. A short secret is hidden only as a whole word, and not at all with `real`, which is for
 * names that a dummy key must not spoil.
 */
export function redactor(secrets: readonly string[], which: 'all' | 'real' = 'all'): Redact {
  const hidden = which === 'real' ? unexpectedSecrets(secrets, []) : secrets;
  if (hidden.length === 0) return (text) => text;
  const forms = hidden
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length)
    .map((form) => (form.length < REAL_KEY_LENGTH ? `(?<!\\w)${literalPattern(form)}(?!\\w)` : literalPattern(form)));
  const pattern = new RegExp(forms.join('|'), 'g');
  return (text) => text.replace(pattern, '***');
}

/** The secrets that could be in a reply only because the server echoed them. */
export const unexpectedSecrets = (secrets: readonly string[], prompt: readonly string[]): string[] =>
  secrets.filter((secret) => secret.length >= REAL_KEY_LENGTH && !prompt.some((part) => part.includes(secret)));

/** Passes a stream on unchanged, or refuses it before a secret gets out: a redacted reply would be a wrong commit. */
export class SecretGuard {
  private held = '';

  constructor(
    private readonly secrets: readonly string[],
    private readonly emit: (text: string) => void,
  ) {}

  push(piece: string): void {
    const text = this.held + piece;
    if (this.secrets.some((secret) => text.includes(secret))) {
      throw new AgentError('reply', 'the reply holds the API key, so it was discarded', [
        'find out why the server repeats the key; if it needs none, unset the key',
      ]);
    }
    const safe = text.length - Math.max(0, ...this.secrets.map((secret) => overlap(text, secret)));
    this.held = text.slice(safe);
    if (safe > 0) this.emit(text.slice(0, safe));
  }

  end(): void {
    if (this.held) this.emit(this.held);
    this.held = '';
  }
}

/** The length of the longest end of `text` that begins `word`. */
export function overlap(text: string, word: string): number {
  let length = Math.min(text.length, word.length);
  while (length > 0 && !word.startsWith(text.slice(-length))) length--;
  return length;
}
