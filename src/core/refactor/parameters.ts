// Adds a parameter to a function's list, and an argument to a call's.
import { AgentError } from '../errors';
import { partsOf, selectNode } from '../names/readers/grammar';
import type { SyntaxNode } from '../syntax/language';
import { codeWordsIn } from '../text/patterns';
import { showPath } from '../text/quoting';
import { insertInList } from './lists';
import { extentOf, findNode, listAncestors, type Site } from './sites';
import { replaceExtent, type TextEdit, type OffsetRange } from './source';

export interface ListAt {
  items: (OffsetRange & { text: string })[];
  close: number;
  /** Python's `f(x for x in y)`, whose one argument has no brackets of its own. */
  bare?: OffsetRange;
}

export interface NewParameter {
  text: string;
  name: string;
  isOptional: boolean;
}

const LISTS = {
  parameters: ['parameters', '@function_value_parameters'],
  arguments: ['arguments', '@value_arguments'],
};

/** The list that directly follows the name at a site. */
export function readListAt(root: SyntaxNode, { source, offset }: Site, kind: keyof typeof LISTS): ListAt | undefined {
  const [name, ...around] = listAncestors(findNode(root, source, offset)).slice(0, 4);
  const values = around
    .slice(0, 2)
    .flatMap((node) => (kind === 'parameters' && (selectNode(node, 'value') ?? selectNode(node, 'right'))) || []);
  for (const node of [...around, ...values]) {
    const list = LISTS[kind].map((selector) => selectNode(node, selector)).find(Boolean);
    const gap =
      list && name && list.startIndex >= name.endIndex ? source.text.slice(name.endIndex, list.startIndex) : undefined;
    if (
      !list ||
      gap === undefined ||
      !list.text.endsWith(')') ||
      (kind === 'arguments' && !/^\s*(\?\.|!|(::)?<.*>)?$/s.test(gap))
    )
      continue;
    const parts = partsOf(list).map((part) => ({ ...extentOf(part), text: part.text }));
    if (list.type === 'generator_expression')
      return { items: [{ ...extentOf(list), text: '_' }], close: list.endIndex, bare: extentOf(list) };
    return { items: parts, close: list.endIndex - 1 };
  }
  return undefined;
}

export function parseParameter(text: string, isTypeFirst: boolean): NewParameter {
  const head = text.replace(isTypeFirst ? /=.*/s : /[=:?].*/s, '');
  const name = codeWordsIn(head).at(isTypeFirst ? -1 : 0);
  if (!name || /=\s*\w+\s*=(?![=>])/.test(text))
    throw new AgentError('usage', `'${text}' is not a parameter`, [
      'write it as in the definition, with its name first',
    ]);
  return { text: text.trim(), name, isOptional: /=(?!>)|^[\w$]+\?/.test(text) };
}

const refuse = ({ path, line }: Site, reason: string, hint: string): AgentError =>
  new AgentError('reply', `${showPath(path)}:${line}: ${reason}`, [hint]);

/** It goes last, but before Python's `**kwargs`. */
export function insertParameter(site: Site, { items, close }: ListAt, parameter: NewParameter): TextEdit[] {
  const [first] = items;
  if (
    items.some(({ text }) =>
      text
        .replace(/[=:].*/s, '')
        .split(/[^\w$]+/)
        .includes(parameter.name),
    )
  )
    throw new AgentError('usage', `${showPath(site.path)}:${site.line}: it already has a parameter ${parameter.name}`);
  if (first?.text === 'void') return [replaceExtent(first, parameter.text)];
  if (
    site.facts?.language !== 'python' &&
    /\.\.\./.test(site.source.text.slice(items.at(-1)?.start ?? close, close).replace(/=.*/s, ''))
  )
    throw refuse(site, 'no parameter can follow one that takes all further arguments', 'edit the definition instead');
  const isKeywordOnly = items.some(({ text }) => /^\*(?!\*)/.test(text));
  if (!parameter.isOptional && !isKeywordOnly && items.some(({ text }) => /=(?!>)|^[\w$]+\?/.test(text)))
    throw new AgentError('usage', `${parameter.name} would follow an optional parameter, so it needs a default`);
  return insertInList(
    site.source,
    items,
    parameter.text,
    items.length - Number(items.at(-1)?.text.startsWith('**') ?? false),
    close,
  );
}

/** `position` is the number of arguments that come before the new one. */
export function insertArgument(
  site: Site,
  { items, close, bare }: ListAt,
  parameter: NewParameter,
  argument: string,
  position: number,
): TextEdit[] {
  const { source, facts } = site;
  const value = argument.trim().replace(new RegExp(`^${parameter.name.replaceAll('$', '\\$')}\\s*=(?![=>])\\s*`), '');
  if (facts?.language === 'python') {
    const text = `${parameter.name}=${value}`;
    if (bare) return [replaceExtent(bare, `(${source.slice(bare)}, ${text})`)];
    const index = items.findIndex((item) => item.text.startsWith('**'));
    return insertInList(source, items, text, index < 0 ? items.length : index, close);
  }
  const isScript = facts?.language === 'javascript' || facts?.language === 'typescript';
  if (
    items.some(({ text }) => /^\.\.\.|\.\.\.$/.test(text)) ||
    items.length > position ||
    (items.length < position && !isScript)
  )
    throw refuse(
      site,
      'the new argument would not be in its place in this call',
      'spell out all the arguments of this call first',
    );
  return insertInList(source, items, 'undefined, '.repeat(position - items.length) + value, items.length, close);
}
