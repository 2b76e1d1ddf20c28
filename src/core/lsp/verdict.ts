// Turns the diagnostics of one file, before and after a change, into findings and doubts.
import type { GateAnnotation, SourceFile } from '../evaluate/gate';
import { shorten } from '../text/wording';
import { findAddedDiagnostics, type AddedDiagnostic, type DiagnosedText, type ServerDiagnostic } from './added';
import { classifyDiagnostic, type DiagnosticKind } from './kinds';
import { SERVERS, type ServerLanguage } from './servers';

export interface JudgedDiagnostic extends GateAnnotation {
  level?: 'finding' | 'doubt';
  /** Whatever its level, it is a finding if the repository owns this class and has never heard of this member. */
  lacking?: { owner: string; member: string };
}

export interface FileVerdict {
  judged: JudgedDiagnostic[];
  /** The server parsed the file, and saw no new error. */
  isAccepted: boolean;
}

const LONGEST_MESSAGE = 300;
const NEAR_LINES = 2;
const LACKING_MEMBER = [
  /attribute "([^"]+)" for class "(?:type\[)?([^"[\]*]+)/,
  /Property '([^']+)' does not exist on type '(?:typeof )?([\p{L}\p{N}_$]+)'/u,
];

function levelOf(
  kind: DiagnosticKind,
  { isOnKeptLine, isRepeat }: AddedDiagnostic,
  lacksPackages: boolean,
): JudgedDiagnostic['level'] {
  switch (kind) {
    case 'certain':
      return 'finding';
    case 'unresolved':
      if (isRepeat && lacksPackages) return undefined;
      return isRepeat || lacksPackages ? 'doubt' : 'finding';
    case 'member':
    case 'likely':
      return isRepeat ? undefined : 'doubt';
    // An import that was found before, and is the same now, has lost its file.
    case 'localImport':
      return isOnKeptLine ? 'finding' : 'doubt';
    case 'missing':
      return isOnKeptLine ? 'doubt' : undefined;
    default:
      return undefined;
  }
}

/** A message may spell out a constant from any file, as a literal type. Only those of this file are repeated. */
function wordMessage(language: ServerLanguage, file: SourceFile, { message }: ServerDiagnostic): string {
  const { name } = SERVERS[language];
  if (!file.sendable) return `${name} reports a new error here`;
  const literal = language === 'python' ? /'((?:\\.|[^'\\\n])*)'/g : /"((?:\\.|[^"\\\n])*)"/g;
  const masked = message.replace(literal, (whole, text: string) =>
    file.text.includes(text) ? whole : `${whole[0]}…${whole[0]}`,
  );
  return `${shorten(masked.replace(/\s*\n\s*/g, '; '), LONGEST_MESSAGE)} (${name})`;
}

function lackingMember(message: string): JudgedDiagnostic['lacking'] {
  const [, member, owner] = LACKING_MEMBER.map((pattern) => pattern.exec(message)).find(Boolean) ?? [];
  return member && owner ? { owner, member } : undefined;
}

/** Python code provokes errors on purpose: under `raises` in a test, and in a `try` that probes for a feature. */
const isProvoked = (lines: readonly string[], { line, code }: ServerDiagnostic): boolean =>
  code !== '' &&
  (lines.slice(Math.max(0, line - NEAR_LINES), line).some((text) => /^\s*with .*[rR]aises\w*\(/.test(text)) ||
    lines.slice(line, line + NEAR_LINES).some((text) => /^\s*except\b.*(Name|Attribute|Import|Type)Error/.test(text)));

export function judgeDiagnostics(
  language: ServerLanguage,
  file: SourceFile,
  diagnostics: readonly ServerDiagnostic[],
  before: DiagnosedText,
): FileVerdict {
  const kindOf = (diagnostic: ServerDiagnostic): DiagnosticKind => classifyDiagnostic(language, file.path, diagnostic);
  const kinds = diagnostics.map(kindOf);
  if (kinds.includes('unread')) return { judged: [], isAccepted: false };
  const added = findAddedDiagnostics(before, { text: file.text, diagnostics });
  const lines = file.text.split('\n');
  const judged = added.flatMap((diagnostic): JudgedDiagnostic[] => {
    if (language === 'python' && isProvoked(lines, diagnostic)) return [];
    const kind = kindOf(diagnostic);
    const level = levelOf(kind, diagnostic, kinds.includes('missing'));
    const lacking = kind === 'member' || kind === 'untypedMember' ? lackingMember(diagnostic.message) : undefined;
    if (!level && !lacking) return [];
    return [
      { path: file.path, line: diagnostic.line, message: wordMessage(language, file, diagnostic), level, lacking },
    ];
  });
  return { judged, isAccepted: added.every((one) => ['ignored', 'missing', 'untypedMember'].includes(kindOf(one))) };
}
