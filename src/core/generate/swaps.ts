// Finds the `*** Replace Text:` lines worth offering: an instruction's quoted texts, of which the files hold one once.
import { textsAt } from '../view/extent';
import { editableRanges } from '../view/surroundings';
import type { File } from './tags';

const QUOTED = /"([^"\n]+)"|`([^`\n]+)`|[“„«]([^“”»\n]+)[”“»]|(?<![\p{L}\d])'([^'\n]+)'(?![\p{L}\d])/gu;
const MOST_QUOTED = 6;

export function listSwaps(instruction: string, files: readonly File[]): string[] {
  const quoted = [...new Set([...instruction.matchAll(QUOTED)].map((match) => match.slice(1).join('')))];
  if (quoted.length > MOST_QUOTED) return [];
  return files
    .filter(({ readOnly }) => !readOnly)
    .flatMap((file) => {
      const text = textsAt(file.text, editableRanges(file)).join('');
      const absent = quoted.filter((own) => !text.includes(own));
      return quoted
        .filter((old) => text.split(old).length === 2)
        .flatMap((old) =>
          absent.map((fresh) => `*** Replace Text: ${file.path} ${JSON.stringify(old)} -> ${JSON.stringify(fresh)}`),
        );
    });
}
