// The diagnostics gate: reports the errors that a language server sees after a change and did not see before it.
import { AgentError, messageOf } from '../../core/errors';
import type { FileDiff, GateAnnotation, GateInput, GateResult } from '../../core/evaluate/gate';
import { findDepartedDiagnostics } from '../../core/lsp/added';
import { SERVERS } from '../../core/lsp/servers';
import { judgeDiagnostics } from '../../core/lsp/verdict';
import type { LanguageServer, CodeVersion } from '../../effects/languages';
import { findDependencies, findDependents, isInventedMember } from '../lsp/neighbours';
import type { Gate, GateFx } from './gate';

async function diagnoseChange(
  fx: GateFx,
  server: LanguageServer,
  input: GateInput,
  own: readonly FileDiff[],
): Promise<GateResult> {
  const { diffs, codebase } = input;
  const { language } = server;
  const revision = (side: 'before' | 'after'): CodeVersion => ({
    commit: codebase.commit,
    overlay: diffs.map((diff) => ({ path: diff.path, text: diff[side] })),
  });
  const dependents = await findDependents(fx, codebase, language, own);
  const files = await codebase.load([...own.map(({ path }) => path), ...dependents]);
  const paths = files.map(({ path }) => path);
  const after = await server.diagnostics(revision('after'), paths);
  const flagged = paths.filter((path) => after.get(path)?.length);
  const earlier = [...new Set([...own.map(({ path }) => path), ...flagged])];
  const before = flagged.length > 0 ? await server.diagnostics(revision('before'), earlier) : undefined;
  const departed = new Map(own.map((diff) => [diff, findDepartedDiagnostics(diff, before?.get(diff.path) ?? [])]));

  const result = { findings: [] as GateAnnotation[], doubts: [] as GateAnnotation[], accepted: [] as string[] };
  for (const file of files) {
    const diagnostics = after.get(file.path);
    if (!diagnostics) continue;
    const diff = own.find(({ path }) => path === file.path);
    const arrived = diff ? [...departed].flatMap(([from, moved]) => (from === diff ? [] : moved)) : [];
    const old = {
      text: diff ? (diff.before ?? '') : file.text,
      diagnostics: [...(before?.get(file.path) ?? []), ...arrived],
    };
    const { judged, isAccepted } = judgeDiagnostics(language, file, diagnostics, old);
    if (diff && isAccepted) result.accepted.push(file.path);
    const related = judged.length > 0 ? await findDependencies(codebase, language, file) : [];
    for (const { path, line, message, level, lacking } of judged) {
      const isCertain = level === 'finding' || (lacking && (await isInventedMember(input, language, lacking)));
      if (isCertain || level) result[isCertain ? 'findings' : 'doubts'].push({ path, line, message, related });
    }
  }
  return result;
}

export const diagnosticsGate: Gate = async (fx, input) => {
  const servers = new Set(input.diffs.flatMap(({ path }) => fx.languages.serverFor(path) ?? []));
  const results = await Promise.all(
    [...servers].map((server) => {
      const own = input.diffs.filter(({ path }) => fx.languages.serverFor(path) === server);
      return diagnoseChange(fx, server, input, own).catch((error: unknown): GateResult => {
        if (error instanceof AgentError && error.kind === 'interrupted') throw error;
        const message = `no diagnostics from ${SERVERS[server.language].name}: ${messageOf(error)}`;
        return { doubts: [{ path: own[0]?.path ?? '.', line: 1, message }] };
      });
    }),
  );
  return {
    findings: results.flatMap(({ findings = [] }) => findings),
    doubts: results.flatMap(({ doubts = [] }) => doubts),
    accepted: results.flatMap(({ accepted = [] }) => accepted),
  };
};
