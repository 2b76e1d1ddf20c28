import type { Post } from './post';
import type { Ui } from './ui';

export interface Effects {
  post: Post;
}

export type EffectName = keyof Effects;

/** The effects that a command or a flow may use. */
export type Can<K extends EffectName> = Pick<Effects, K> & { ui: Ui };
