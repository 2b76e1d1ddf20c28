// Checks the parts of a Vue or Svelte component that no parser reads: its tags, its blocks and its styles.
import { blankOut, keepBlocks } from '../../syntax/components';
import { findImbalance } from './brackets';
import { compareTexts, type LineFault, type TextChange } from './change';

const NOT_MARKUP = /<!--[^]*?-->|<(script|style|textarea)\b[^]*?<\/\1\s*>|<template\s+lang=[^]*<\/template>/g;
const EXPRESSION = /=\s*"[^"]*"|=\s*'[^']*'|\{[^{}]*(?:\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}[^{}]*)*\}/g;
const TAG = /<(\/?)([a-z][\w:.-]*)[^<>]*>|\{([#/])(if|each|await|key|snippet)/gi;
/** HTML lets these go without an end tag. */
const NEEDS_NO_END =
  /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr|p|li|dt|dd|t[rdh]|thead|tbody|option)$/;

function findUnmatchedTag(text: string): LineFault | undefined {
  // Of an expression, only the keyword that begins or ends a Svelte block is kept.
  const markup = text.replace(NOT_MARKUP, blankOut).replace(EXPRESSION, (expression) => {
    const keyword = /^\{[#/]\w+/.exec(expression)?.[0] ?? '';
    return keyword + blankOut(expression.slice(keyword.length));
  });
  const faultAt = (index: number, cause: string): LineFault => ({
    line: markup.slice(0, index).split('\n').length,
    cause,
  });
  const open: { name: string; index: number }[] = [];
  for (const { 0: tag, 1: slash, 2: element, 3: sign, 4: block, index } of markup.matchAll(TAG)) {
    if (tag.endsWith('/>') || NEEDS_NO_END.test(element ?? '')) continue;
    const name = element ? `<${element}>` : `{#${block}}`;
    if (!slash && sign !== '/') open.push({ name, index });
    else if (open.at(-1)?.name === name) open.pop();
    else if (open.some((outer) => outer.name === name)) break;
    else return faultAt(index, `this ends no ${name}`);
  }
  const unclosed = open.at(-1);
  return unclosed && faultAt(unclosed.index, `${unclosed.name} is never closed`);
}

export function findComponentFault({ before, after }: TextChange): LineFault | undefined {
  const inStyles = findImbalance(compareTexts('style.scss', keepBlocks(before, 'style'), keepBlocks(after, 'style')));
  if (inStyles?.wasBalanced) return inStyles;
  return findUnmatchedTag(before) ? undefined : findUnmatchedTag(after);
}
