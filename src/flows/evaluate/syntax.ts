import type { GateAnnotation } from '../../core/evaluate/gate';
import { mayBeBroken, syntaxProblem } from '../../core/evaluate/syntax';
import type { Syntax } from '../../effects/syntax';
import type { Gate } from './gate';

/** A new file has no past to be held to, so it is judged only where it is plainly meant as code or data. */
async function isHeld(syntax: Syntax, path: string, before: string | undefined, after: string): Promise<boolean> {
  if (before !== undefined) return before.trim() !== '' && (await syntax.faults(path, before))?.length === 0;
  const outline = await syntax.outline(path, after);
  return !mayBeBroken(path) && (outline ? outline.definitions.length > 0 : /^\s*[{[]/.test(after));
}

export const syntaxGate: Gate = async ({ syntax }, { diffs }) => {
  const findings: GateAnnotation[] = [];
  for (const { path, before, after } of diffs) {
    const [fault] = (after !== undefined && (await syntax.faults(path, after, before))) || [];
    if (after !== undefined && fault && (await isHeld(syntax, path, before, after)))
      findings.push({ path, line: fault.range[0], message: syntaxProblem(path, before, after, fault).reason });
  }
  return { findings };
};
