// Says how much a model can be shown, from its window and its speed.
import { SMALL_WINDOW } from '../../core/model/window';
import type { Can } from '../../effects';

/** The window that finding assumes where none is known. */
export const USUAL_WINDOW = 8192;

export interface Room {
  /** In tokens. */
  window: number;
  /** The window is large, and the model reads tens of thousands of tokens in seconds. */
  isAmple: boolean;
}

/** `model` overrides agent.model. */
export async function measureRoom({ post }: Can<'post'>, model?: string): Promise<Room> {
  const window = (await post.window(model)) ?? USUAL_WINDOW;
  return { window, isAmple: window > SMALL_WINDOW && (await post.readsFast()) };
}
