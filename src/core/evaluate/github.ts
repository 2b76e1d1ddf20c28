// Writes annotations as the workflow commands that GitHub Actions shows beside a pull request's lines.
import type { Annotation, Report } from './report';

const escapeMessage = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

const command = (level: string, { gate, path, line, message }: Annotation): string =>
  `::${level} file=${escapeProperty(path)},line=${line},title=git agent (${gate})::${escapeMessage(message)}`;

export const formatForGitHub = ({ findings, doubts }: Report): string[] => [
  ...findings.map((finding) => command('error', finding)),
  ...doubts.map((doubt) => command('warning', doubt)),
];
