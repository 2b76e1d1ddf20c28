import { estimateTokens, type Prompt } from '../exchange';
import type { Scope } from '../policy/scope';
import { fenceFor, type Format } from './format';
import { grammarFor } from './grammar';

export interface Named {
  path: string;
  text: string;
}

export interface Templates {
  builtIn: Record<'system' | 'example' | Format, string>;
  instructions: string[];
  examples: Named[];
}

export interface PromptInput {
  templates: Templates;
  scope: Scope;
  format: Format;
  constrain: boolean;
  files: readonly (Named & { readOnly: boolean })[];
  attachments: readonly Named[];
  /** The instructions that a follow-up's files have been through. */
  earlier: readonly string[];
  /** What went wrong in the last round. */
  feedback?: string;
  instruction: string;
}

/** Wraps text in a tag that neither it nor the attributes can close. */
export function tagged(name: string, text: string, attributes = ''): string {
  const body = text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const closers = new Set((attributes + body).toLowerCase().match(/(?<=<\/\s{0,9})[\w-]+/g));
  let tag = name;
  for (let suffix = 1; closers.has(tag); suffix += 1) tag = `${name}-${suffix}`;
  return `<${tag}${attributes}>\n${body}${body === '' || body.endsWith('\n') ? '' : '\n'}</${tag}>`;
}

const pathAttribute = (path: string): string => ` path=${JSON.stringify(path)}`;

const fileTag = ({ path, text, readOnly }: Named & { readOnly?: boolean }): string =>
  tagged('file', text, pathAttribute(path) + (readOnly ? ' read-only="true"' : ''));

const attachmentTag = ({ path, text }: Named): string => tagged('attachment', text, pathAttribute(path));

const partsOf = (parts: readonly Named[]): Prompt['parts'] =>
  parts.map(({ path, text }) => ({ name: path, bytes: new TextEncoder().encode(text).length }));

function systemText({ templates, scope, format }: PromptInput, fence: string): string {
  const { builtIn, instructions, examples } = templates;
  const limits = [
    ...(scope.dirs.includes('.') ? [] : [`Write only inside: ${scope.dirs.join(', ')}`]),
    ...(scope.masks.length > 0 ? [`Write only files that match: ${scope.masks.join(', ')}`] : []),
  ];
  return [
    [builtIn.system.trim(), ...limits].join('\n'),
    builtIn[format].trim().replace('{example}', builtIn.example.trim()).replaceAll('```', fence),
    ...(instructions.length > 0
      ? ["This project's own rules follow, and win where they disagree.", tagged('rules', instructions.join('\n'))]
      : []),
    ...examples.map(({ path, text }) => tagged('example', text, pathAttribute(path))),
  ].join('\n\n');
}

const MOST_REMINDED = 5;

/** A small model forgets a path that stands far above, and makes one up. */
const reminder = (writable: readonly Named[]): string[] =>
  writable.length > 0 && writable.length <= MOST_REMINDED
    ? [`You may change: ${writable.map(({ path }) => JSON.stringify(path)).join(', ')}`]
    : [];

const EDIT_TOKENS = 1024;

function replySize({ format, files }: PromptInput): Pick<Prompt, 'minReplyTokens' | 'replyTokens'> {
  const sizes = files.filter((file) => !file.readOnly).map((file) => estimateTokens(file.text));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const smallest = sizes.reduce((least, size) => Math.min(least, size), total);
  const rewrites = format === 'whole' || format === 'lines';
  return { minReplyTokens: 64 + (rewrites ? smallest : 0), replyTokens: EDIT_TOKENS + total * 2 };
}

/** Stable text first, then the instruction and any feedback, so that a server's prefix cache is hit. */
export function buildPrompt(input: PromptInput): Prompt {
  const { files, attachments, earlier, feedback, format } = input;
  const fence = fenceFor(files);
  const writable = files.filter((file) => !file.readOnly);
  const user = [
    ...files.filter((file) => file.readOnly).map(fileTag),
    ...writable.map(fileTag),
    ...attachments.map(attachmentTag),
    ...earlier.map((instruction) => tagged('already-done', instruction)),
    ...reminder(writable),
    tagged('instruction', input.instruction),
    ...(feedback ? [feedback] : []),
  ];
  return {
    system: systemText(input, fence),
    user: user.join('\n\n'),
    grammar: input.constrain ? grammarFor(format, fence, files) : undefined,
    parts: partsOf([...files, ...attachments]),
    ...replySize(input),
  };
}

export function buildQuestion(
  system: string,
  files: readonly Named[],
  attachments: readonly Named[],
  question: string,
): Prompt {
  const user = [...files.map(({ path, text }) => fileTag({ path, text })), ...attachments.map(attachmentTag), question];
  return { system: system.trim(), user: user.join('\n\n'), parts: partsOf([...files, ...attachments]) };
}
