// Turns the diagnostics of one file, before and after a change, into findings and doubts.
import type { GateAnnotation, SourceFile } from '../evaluate/gate';
import { shorten } from '../text/wording';
import { findAddedDiagnostics, type AddedDiagnostic, type DiagnosedText, type ServerDiagnostic } from './added';
import { classifyDiagnostic, type DiagnosticKind } from './kinds';
import { SERVERS, type ServerLanguage } from './servers';

export interface JudgedDiagnostic extends GateAnnotation {
  level: 'finding' | 'doubt';
  /** A doubt that becomes a finding if the repository owns this class and has never heard of this member. */
  lacking?: { owner: string; member: string };
}

export interface FileVerdict {
  judged: JudgedDiagnostic[];
  /** The server parsed the file, and saw no new error. */
  isAccepted: boolean;
}

const LONGEST_MESSAGE = 300;

function levelOf(
  kind: DiagnosticKind,
  { isOnKeptLine, isRepeat }: AddedDiagnostic,
  lacksPackages: boolean,
): JudgedDiagnostic['level'] | undefined {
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
  const [, member, owner] = /attribute "([^"]+)" for class "(?:type\[)?([^"[\]*]+)/.exec(message) ?? [];
  return member && owner ? { owner, member } : undefined;
}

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
  const judged = added.flatMap((diagnostic): JudgedDiagnostic[] => {
    const kind = kindOf(diagnostic);
    const level = levelOf(kind, diagnostic, kinds.includes('missing'));
    if (!level) return [];
    const lacking = kind === 'member' ? lackingMember(diagnostic.message) : undefined;
    return [
      { path: file.path, line: diagnostic.line, message: wordMessage(language, file, diagnostic), level, lacking },
    ];
  });
  return { judged, isAccepted: added.every((one) => ['ignored', 'missing'].includes(kindOf(one))) };
}
