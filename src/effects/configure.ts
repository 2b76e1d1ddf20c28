// The effects behind `setup` and `doctor`: looking at the user's set-up, and changing it.
import type { ServerLanguage } from '../core/lsp/servers';
import type { ModelReport } from '../core/model/report';
import type { Redact } from '../core/model/secrets';
import type { Settings } from '../core/settings';
import type { Post } from './post';

/** A server, or the embedded engine. */
export interface Backend extends Pick<Post, 'complete'> {
  /** The window of agent.model, where it can be had more cheaply than by `inspect`. */
  window?(): Promise<number | undefined>;
  /** What a request for this model would go to, found without making one. */
  inspect(model?: string): Promise<ModelReport>;
  /** Hides the key. */
  redact: Redact;
}

/** Looks at the set-up, and changes nothing. */
export interface Inspect {
  /** OLLAMA_HOST */
  readonly ollamaHost?: string;
  readonly isInRepository: boolean;
  /** Where the language's server is installed, if it is. */
  locateServer(language: ServerLanguage): string | undefined;
  /** The name and address that git would commit with. */
  identity(): Promise<string>;
  /** The back end that the settings lead to, after `changes`. */
  connect(changes: Partial<Settings>): Promise<Backend>;
  /** Hides the keys in the environment, and those that `connect` has found. */
  redact: Redact;
}

export type ConfigLevel = 'global' | 'local';

/** Undefined removes a key. */
export type Choice = Partial<Record<'url' | 'model' | 'keyCommand', string | undefined>>;

/** Changes the user's set-up. */
export interface Configure {
  /** Fetches what is missing of the engine and the model, by default the listed one; gives its file. */
  install(model: string | undefined): Promise<string>;
  /** Makes an installed model the one to use where no server is set. */
  chooseEmbedded(path: string): Promise<void>;
  /** Does nothing for a server that is installed, or that does not come from npm. */
  installServer(language: ServerLanguage): Promise<void>;
  /** Sets agent.dir in this repository's git config. */
  saveWritableFolders(folders: readonly string[]): Promise<void>;
  /** Puts the pages where `man` finds them, and gives that folder. */
  linkManPages(): Promise<string>;
  save(choice: Choice, scope: ConfigLevel): Promise<void>;
}

export interface Embedded {
  /** The file of the model that `setup local` chose. */
  chosen(): Promise<string | undefined>;
}
