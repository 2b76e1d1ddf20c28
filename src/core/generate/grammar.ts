// Builds the GBNF grammar that holds a model to a reply format.
import { indentOf } from '../reply/text';
import { shownText, textsAt } from '../view/extent';
import type { Fold } from './folds';
import type { Format } from './format';
import { hunkRules, literal } from './hunk-grammar';
import type { File } from './tags';

const MARKERS = ['<<<<<', '=====', '>>>>>'];
const MARKER_LINE = /^\s*(<{5}|={5}|>{5})/m;

/** Any line that starts with none of `runs`, each of which repeats one character. */
function lineWithout(runs: readonly string[]): string {
  const rest = (banned: string): string => `([^${banned}\\n] [^\\n]*)?`;
  const shortRuns = runs.map((run) => `${literal(run.charAt(0))}{1,${run.length - 1}} ${rest(run.charAt(0))}`);
  return `(${[rest(runs.map((run) => run.charAt(0)).join('')), ...shortRuns].join(' | ')}) "\\n"`;
}

function blockRules(format: Format, fence: string): string[] {
  // After "# " a small model that was asked for a comment writes that, in place of the path.
  const open = `"${format === 'lines' ? '#' : 'File:'} " path "\\n" ${literal(fence)}`;
  const close = literal(fence);
  switch (format) {
    case 'short':
    case 'whole':
      // A fence with a language opens an inner block, so that a new README is not cut short at its first example.
      return [
        `block ::= ${open} lang? "\\n" (line | ${close} lang "\\n" line* ${close} "\\n")* ${close}`,
        `line ::= ${lineWithout([fence])}`,
      ];
    case 'edit':
      return [
        `block ::= ${open} lang? "\\n" edit+ ${close}`,
        'edit ::= "<<<<<<< SEARCH\\n" line* "=======\\n" line* ">>>>>>> REPLACE\\n"',
        `line ::= ${lineWithout([fence, ...MARKERS])}`,
      ];
    case 'lines':
      return [
        `block ::= ${open} "json\\n[\\n" (string (",\\n" string)* "\\n")? "]\\n" ${close}`,
        String.raw`string ::= " "{0,4} "\"" ([^"\\\x00-\x1f] | "\\" (["\\/bfrt] | "u" [0-9a-fA-F]{4}))* "\""`,
      ];
    case 'diff':
      return [
        `block ::= ${close} "diff\\n" ("--- " path "\\n+++ " path "\\n" hunk+)+ ${close}`,
        String.raw`hunk ::= "@@" [^\n]* "\n" (([-+ \\] [^\n]*)? "\n")+`,
      ];
  }
}

/**
 * Where every part is indented, the reply's first block starts as one of them does. A small model would else open with
 * imports and a class of its own making. Its further blocks are free, for an import or a new file.
 */
function openingRule(format: Format, fence: string, files: readonly File[]): string[] {
  const writable = files.filter(({ readOnly }) => !readOnly);
  const starts = writable.flatMap(({ path, text, ranges }) =>
    textsAt(text, ranges).map((part) => ({ path, indent: ranges ? indentOf(part.replace(/^\s*\n/, '')) : '' })),
  );
  if (format !== 'whole' || starts.length === 0 || starts.some(({ indent }) => indent === '')) return [];
  const heads = starts.map(
    ({ path, indent }) => `${literal(`File: ${path}\n${fence}`)} lang? ${literal(`\n${indent}`)}`,
  );
  return [`opening ::= (${[...new Set(heads)].join(' | ')}) [^ \\t\\n0-9] [^\\n]* "\\n" line* ${literal(fence)}`];
}

/** Without a limit, a model that means to write something else goes on inside a path until its tokens run out. */
const LONGEST_STEM = 100;
const USUAL_PATH = new RegExp(String.raw`^[\w./-]{0,${LONGEST_STEM}}\.[a-z]\w*$`, 'i');

/** Whatever the parsers take for a path and not for a title: a shown file, or a word with an extension or a folder. */
const pathRules = (files: readonly File[]): string[] => [
  [
    'path ::= word? "." [a-zA-Z] [a-zA-Z0-9_+-]* | word? "/" [a-z0-9_] [a-zA-Z0-9_-]*',
    '[A-Z] [a-z]+ "file" | "LICENSE" | "README"',
    ...files.filter(({ path }) => !USUAL_PATH.test(path)).map(({ path }) => literal(path)),
  ].join(' | '),
  String.raw`word ::= [^\x00-\x20\x60#*<>|?"=;{}:]{1,${LONGEST_STEM}}`,
];

/**
 * GBNF for a well-formed reply. Any place may be named, so that the policy judges what the model
 * meant. Undefined where the files hold lines that the grammar would forbid the model to repeat.
 */
export function grammarFor(
  format: Format,
  fence: string,
  files: readonly File[],
  { mayLookUp = false, diagnoses = false, swap = '', operation = '', folds = [] as readonly Fold[] } = {},
): string | undefined {
  if (format === 'edit' && files.some((file) => !file.readOnly && MARKER_LINE.test(shownText(file)))) return undefined;
  const opening = openingRule(format, fence, files);
  const diagnosis =
    diagnoses && ['short', 'whole', 'edit'].includes(format) ? String.raw`[A-EG-Z] [^\n]{10,400} "\n\n" ` : '';
  const mayRemove = files.some(({ readOnly, ranges }) => !readOnly && !ranges);
  const first = opening.length > 0 ? 'opening' : 'item';
  // A reply may end in a caveat. Any other sentence would retell the change, and is stopped after its first word.
  // A model that may not even begin one writes one block more. An F is left to "File:".
  const ending = String.raw`(gap ([A-EG-Z] [a-z]{0,12} | ("I " | "Note") [^\n<]{1,200} "."))? gap?`;
  // A small model that has finished goes on with whatever it may write, so removals come first, and a swap stands alone.
  const replies = [
    `${diagnosis}${mayRemove ? `(${first} | removal (gap removal)*)` : first} (gap item)* ${ending}`,
    '"NO CHANGES" (gap remark)?',
    ...(swap ? [literal(swap)] : []),
    ...(operation ? [String.raw`operation ("\n" operation){0,3} (gap item)* gap?`] : []),
    ...(mayLookUp ? [String.raw`need ("\n" need){0,2}`] : []),
  ];
  return [
    `root ::= ${replies.join(' | ')}`,
    String.raw`gap ::= "\n" "\n"?`,
    ...(mayRemove ? ['removal ::= "*** Delete File: " path | "*** Move File: " path " -> " path'] : []),
    ...(mayLookUp
      ? [String.raw`need ::= "NEED: " ("grep " [^\n]{1,200} | ("uses " | "write ")? [^\x00-\x20]{1,200})`]
      : []),
    String.raw`remark ::= [A-EG-Z] [a-z]* " " [^\n<]{1,200} "."`,
    `item ::= ${format === 'short' ? 'hunks | ' : ''}block`,
    ...opening,
    ...(operation ? [`operation ::= ${operation}`] : []),
    ...pathRules(files),
    // A block marked `diff` would be a way around the rules for hunks.
    `lang ::= ${format === 'short' ? '"dart" | "dockerfile" | [a-ce-zA-Z]' : '[a-zA-Z]'} [a-zA-Z0-9+#_-]{0,19}`,
    ...(format === 'short' ? hunkRules(files, fence, folds) : []),
    ...blockRules(format, fence),
    '',
  ].join('\n');
}
