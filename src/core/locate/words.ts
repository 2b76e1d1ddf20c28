// Splits prose and code into the same terms, for finding a place and for judging what an instruction concerns.

const STOP_WORDS = new Set(
  `a about after again all already also always an and any are as at be because been before being between both but by
  can cannot could did do does doesn doing don done during each either else even every for from further had has have
  having here how however i if in instead into is isn it its itself just let like ll may me might more most much must my
  no nor not now of off on once one only or other otherwise our out over per please re same shall she should since so
  some still such than that the their them then there these they this those though through thus to too two under until
  up us ve very via was wasn way we were what when where whether which while who why will with within without won would
  yet you your
  add added adding adds allow allows bug change changed changes commit correct correctly currently ensure feat fix fixed
  fixes fixing get gets make makes need needed needs new previously properly remove removed removes use used uses using`.split(
    /\s+/,
  ),
);

const WORD = /\p{Script=Han}{2}|\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{N}+|[^\P{L}\p{Lu}\p{Ll}\p{Script=Han}]+/gu;

/** The lower-case words of a text, with camelCase and snake_case taken apart. */
export const wordsIn = (text: string): string[] => text.match(WORD)?.map((word) => word.toLowerCase()) ?? [];

/** Takes off an English ending, so that what is left begins every form of the word. */
export function stem(word: string): string {
  const bare = word.replace(/(?<=...[^s])s$|(?<=..[^siu])s$/, '');
  const short = bare.replace(/(?<=\w{4})(?:ation|ing|ion|ie|ied|ed|ly|er|e|y)$/, '');
  return short === bare ? bare : short.replace(/(?<=..)([^lsz])\1$/, '$1');
}

export const isStopWord = (word: string): boolean => word.length < 2 || STOP_WORDS.has(word);

/** The stems of a text's words, less stop words, in order and with repeats. */
export const termsIn = (text: string): string[] =>
  wordsIn(text)
    .filter((word) => !isStopWord(word))
    .map(stem);
