// How many repairs a conversation gets.
import type { Settings } from '../settings';

const USUAL_REPAIRS = 2;
/** A small model that has failed twice seldom succeeds at the third request, which is not worth a long wait. */
const PATIENCE_SECONDS = 20;

export const mostRepairs = ({ retries }: Pick<Settings, 'retries'>): number => retries ?? USUAL_REPAIRS;

/** Whether a slow model is spared a further repair, after so many replies that took so long. */
export const isHopeless = ({ retries }: Pick<Settings, 'retries'>, replies: number, seconds: number): boolean =>
  retries === undefined && replies > 1 && seconds > PATIENCE_SECONDS;
