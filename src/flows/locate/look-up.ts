// Answers a model's NEED lines with files and definitions.
import { resolveMentions } from '../../core/locate/mentions';
import { isTestFile } from '../../core/locate/roles';
import { mergeRanges, splitLines, subtractRanges } from '../../core/text/lines';
import { shownRanges, shownText } from '../../core/view/extent';
import { partReadings } from '../../core/view/spec';
import { SMALL_FILE_CHARS } from '../../core/generate/format';
import type { ShownFile, View } from '../../core/task/files';
import { definitionsNamed, ownName } from '../../core/syntax/definitions';
import { shorten } from '../../core/text/wording';
import type { LookUp } from '../generate/dialogue';
import type { PromptConfig } from '../task/prompt-config';
import { describePlace, placesIn, type FoundPlace } from './places';
import { loadSendable, rankFiles, type FindFx } from './rank';

type Excerpt = Pick<FoundPlace, 'file' | 'path' | 'ranges' | 'names'>;

export interface LookUpLimits {
  /** What the search was for; it narrows a large file that the model asks for whole. */
  text: string;
  within?: ReadonlySet<string>;
  /** The characters that one look-up may add. */
  chars: number;
  show: (excerpt: Excerpt) => ShownFile;
}

const MOST_DEFINITIONS = 2;

/** The best stretch of one file for a text. */
async function narrowFile(fx: FindFx, path: string, text: string, chars: number): Promise<Excerpt[]> {
  const only = new Set([path]);
  return placesIn(fx, await rankFiles(fx, { text, within: only, required: only }), { chars, least: 0.3 }, only);
}

async function lookUpInFile(fx: FindFx, { text, chars }: LookUpLimits, path: string, need: string): Promise<Excerpt[]> {
  const [file] = await loadSendable(fx, [path]);
  if (!file) return [];
  const [spec] = partReadings(need);
  const whole = { file, path, names: [] };
  if (file.text.length <= Math.min(chars, SMALL_FILE_CHARS)) return [whole];
  if (!spec) return file.text.length <= chars ? [whole] : narrowFile(fx, path, text, chars);
  const outline = await fx.syntax.outline(path, file.text);
  const count = splitLines(file.text).length;
  const wanted =
    'range' in spec ? [{ name: '', range: spec.range }] : outline ? definitionsNamed(outline, spec.name) : [];
  const ranges = subtractRanges(mergeRanges(wanted.slice(0, MOST_DEFINITIONS).map(({ range }) => range)), [
    [0, 0],
    [count + 1, Infinity],
  ]);
  const fits = ranges.length > 0 && shownText({ text: file.text, ranges, readOnly: true }).length <= chars;
  if (fits) return [{ ...whole, ranges, names: wanted.flatMap(({ name }) => name || []) }];
  return 'name' in spec && file.text.includes(ownName(spec.name)) ? narrowFile(fx, path, spec.name, chars) : [];
}

async function lookUpName(fx: FindFx, limits: LookUpLimits, name: string): Promise<Excerpt[]> {
  const own = /[\w$]*$/.exec(name.replace(/\(.*/, ''))?.[0] ?? '';
  if (own === '') return [];
  const { files } = await rankFiles(fx, { text: `\`${name}\``, within: limits.within });
  const definers = files.filter(({ scan }) => scan.defined.some(({ key }) => key === own));
  const best = definers.find(({ file }) => !isTestFile(file.path)) ?? definers[0];
  return best ? lookUpInFile(fx, limits, best.file.path, `${best.file.path}::${name.replace(/\(.*/, '')}`) : [];
}

function isShown({ files }: View, excerpt: Excerpt): boolean {
  const file = files.find(({ path }) => path === excerpt.path);
  const ranges = file && shownRanges(file);
  return !!file && (!ranges || (!!excerpt.ranges && subtractRanges(excerpt.ranges, ranges).length === 0));
}

/** Answers a model's NEED lines, from the files that `list --dir .` could pile. */
export function lookUpFor(fx: FindFx, { scope, rulesFor }: PromptConfig, limits: LookUpLimits): LookUp {
  const mayShow = (path: string): boolean => scope.fitsMask(path) && (limits.within?.has(path) ?? true);
  return async (needs, view) => {
    const listed = await fx.read.filesIn(['.'], mayShow);
    const own = { ...limits, within: new Set(listed), chars: limits.chars / needs.length };
    const [files, missing]: [ShownFile[], string[]] = [[], []];
    for (const need of needs) {
      const typed = partReadings(need)[0]?.path ?? need;
      const [path, other] = /^[/~]|\.\.\//.test(typed) ? [] : resolveMentions([{ path: typed }], listed).keys();
      const mayBeName = /^[\w$]+(?:(?:\.|::)[\w$]+)*(?:\(.*\))?$/.test(need);
      const found =
        path !== undefined && other === undefined
          ? await lookUpInFile(fx, own, path, need)
          : mayBeName
            ? await lookUpName(fx, own, need)
            : [];
      const fresh = found.filter((excerpt) => !isShown(view, excerpt));
      if (fresh.length === 0) missing.push(found.length > 0 ? `${need} is shown above` : need);
      files.push(...fresh.map(limits.show));
      const answer =
        fresh.length > 0 ? `showing ${fresh.map(describePlace).join(', ')}` : 'there is nothing more to show';
      fx.ui.note(`the model asks for ${shorten(need, 100)}: ${answer}`);
    }
    return { files, missing, rules: await rulesFor(files) };
  };
}
