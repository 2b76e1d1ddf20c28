import { filesByPath } from '../../core/changes';
import type { Problem } from '../../core/edits';
import { mayBeBroken, syntaxProblem } from '../../core/gates/syntax';
import type { Syntax } from '../../effects/syntax';
import type { Gate } from './tools';

/** A new file has no past to be held to, so it is judged only where it is plainly meant as code or data. */
async function isHeld(syntax: Syntax, path: string, before: string | undefined, after: string): Promise<boolean> {
  if (before !== undefined) return before.trim() !== '' && (await syntax.faults(path, before))?.length === 0;
  const outline = await syntax.outline(path, after);
  return !mayBeBroken(path) && (outline ? outline.definitions.length > 0 : /^\s*[{[]/.test(after));
}

export const syntaxGate: Gate = async ({ settings, syntax }, { files, changes }) => {
  const problems: Problem[] = [];
  const known = filesByPath(files);
  for (const { path, after } of settings.gates ? changes : []) {
    const before = known.get(path)?.text;
    const [fault] = (after && (await syntax.faults(path, after.text, before))) ?? [];
    if (after && fault && (await isHeld(syntax, path, before, after.text)))
      problems.push(syntaxProblem(path, before, after.text, fault));
  }
  return problems.length > 0
    ? { finding: { kind: 'unusable', problems, lifting: 'if the file is valid as it is, give --no-gates' } }
    : {};
};
