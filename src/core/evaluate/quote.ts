import type { Span } from '../text/differences';
import { shorten } from '../text/wording';

/** A line as a finding cites it. A model that saw only a part knows its text, and not its number. */
export const quoted = (line: string): string => JSON.stringify(shorten(line.trim(), 80));

export const linesNamed = ({ start, end }: Span): string =>
  end - start > 1 ? `lines ${start + 1}-${end}` : `line ${start + 1}`;
