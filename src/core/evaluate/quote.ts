// Cites a line of a file in a finding or a doubt.
import { shorten } from '../text/wording';

/** A model that saw only a part of a file knows a line's text, and not its number. */
export const quoted = (line = ''): string => JSON.stringify(shorten(line.trim(), 80));
