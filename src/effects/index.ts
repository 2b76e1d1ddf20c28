// Every effect that a command can ask for, by name.
import type { Configure, Embedded, Inspect } from './configure';
import type { Diff } from './history';
import type { Languages } from './languages';
import type { Post } from './post';
import type { Read } from './read';
import type { Search } from './search';
import type { Input, Journal, Replies, State, Template } from './store';
import type { Syntax } from './syntax';
import type { Shell, Ui } from './ui';
import type { Verify } from './verify';
import type { Worktree } from './worktree';
import type { Save } from './write';

export interface Effects {
  read: Read;
  diff: Diff;
  search: Search;
  syntax: Syntax;
  languages: Languages;
  input: Input;
  state: State;
  template: Template;
  post: Post;
  replies: Replies;
  journal: Journal;
  save: Save;
  worktree: Worktree;
  verify: Verify;
  embedded: Embedded;
  inspect: Inspect;
  configure: Configure;
  shell: Shell;
}

export type EffectName = keyof Effects;

/** The effects that a command or a flow may use. */
export type Can<K extends EffectName> = Pick<Effects, K> & { ui: Ui };
