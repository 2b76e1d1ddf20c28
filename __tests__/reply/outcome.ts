import { describeProblem } from '../../src/core/reply';
import { placeReply } from '../../src/flows/generate/place';
import { syntax } from '../syntax/real-syntax';

export type Tree = Record<string, string>;
export type Outcome = Record<string, string | null> | 'refuse' | 'unchanged';

export const applyReply = (reply: string, files: Map<string, string>) =>
  placeReply(
    { syntax },
    reply,
    Array.from(files, ([path, text]) => ({ path, text, readOnly: false })),
    '',
  );

/** The changed files, or what became of the reply instead. */
export async function outcomeOf(reply: string, files: Tree): Promise<Outcome> {
  const result = await applyReply(reply, new Map(Object.entries(files)));
  if (result.kind !== 'changes') return result.kind === 'unusable' ? 'refuse' : 'unchanged';
  return Object.fromEntries(result.changes.map(({ path, text }) => [path, text]));
}

export async function problemsOf(reply: string, files: Tree): Promise<string[]> {
  const result = await applyReply(reply, new Map(Object.entries(files)));
  return result.kind === 'unusable' ? result.problems.map(describeProblem) : [];
}

export const fenced = (body: string, language = ''): string => `\`\`\`${language}\n${body}\`\`\`\n`;
export const whole = (path: string, body: string, language = ''): string => `${path}\n${fenced(body, language)}`;
export const block = (search: string, replacement: string): string =>
  `<<<<<<< SEARCH\n${search}=======\n${replacement}>>>>>>> REPLACE\n`;
export const edit = (path: string, search: string, replacement: string): string =>
  whole(path, block(search, replacement));
export const diff = (path: string, hunks: string): string => `--- a/${path}\n+++ b/${path}\n${hunks}`;
export const envelope = (body: string): string => `*** Begin Patch\n${body}*** End Patch\n`;
