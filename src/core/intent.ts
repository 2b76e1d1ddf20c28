import { termsIn } from './locate/words';

// These word lists only ever let a change through. What is suspect is decided from the change itself, so an instruction
// in a language that they lack costs at worst a refusal, and only where the change also does something else.

/** Matches at the start of a word, or anywhere in a script without spaces. */
function anyOf(starts: string, unspaced = '$^'): Pick<RegExp, 'test'> {
  // Not \p{L} with the i flag, which takes V8 several milliseconds to compile for each list.
  const pattern = new RegExp(`(?<![a-zß-ɏа-ӿ])(?:${starts.trim().split(/\s+/).join('|')})|${unspaced}`);
  return { test: (text) => pattern.test(text.toLowerCase()) };
}

const REMOVING = anyOf(
  `remov delet drop strip erase prun purg trim rid\\b cut\\b omit eliminat discard kill retire deprecat obsolete revert undo
  unused dead\\b redundan unnecessar unneeded dedup duplicat no.longer get.rid take.out leave.out keep.only only.keep
  entfern lösch streich supprim retir enl[èe]v borra quita\\b rimuov cancella\\b apaga exclui verwijder usu[nń] odstra sil\\b kaldır
  удал убер убр видал xóa hapus ta.bort fjern poista`,
  '删|刪|移除|去掉|去除|削除|消し|消す|除去|삭제|제거|حذف|हटा',
);

const RESHAPING = anyOf(
  `refactor rewrit redesign rework redo reimplement restructur reorgani simplif shorten condens summari inlin merg combin consolidat
  unif replac instead switch migrat convert ^port\\b renam mov(?:e|ing) extract split clean tidy moderni
  vereinfach ersetz umbenenn umschreib aufräum remplac renomm réécri nettoy reempla renombr reescrib limpi sostitu rinomin
  substitu renome замен переимен перепи упрост рефактор`,
  '重构|重写|简化|替换|合并|重命名|整理|清理|置き換|リファクタ|書き直|리팩|교체',
);

const SWEEPING = anyOf(
  `all\\b every except but\\b only other rest\\b unused dead\\b unnecessar unneeded redundan obsolete deprecated legacy
  support feature alle außer nur tou[st] sauf tod[oa]s excepto tutt все кроме`,
  '所有|全部|除了|すべて|全て|以外|모든',
);

const FORMATTING = anyOf(
  `reformat format(?:ting|ted|ter)?\\b(?!.?(?:string|date|spec)) styl(?:e|ing)\\b lint eslint prettier black\\b ruff gofu?mt rustfmt
  clang-format pep.?8 normali[sz] tidy clean.?up cosmetic formatier formater formate[ao] формат`,
  '格式化|整形',
);

const SPACING = anyOf(
  `indent reindent dedent unindent align wrap(?:ping)?\\b.*\\b(?:lines|column) white.?space spac(?:e|ing) tabs?\\b blank empty.line
  trailing new.?line line.(?:break|ending) crlf einrück leer espace sangr espacio espaço spazi отступ пробел`,
  '缩进|空格|空行|インデント|空白|들여쓰기|공백',
);

const LETTERING = anyOf(
  `quot backtick apostroph typograph dash hyphen accent diacrit ascii unicode utf escap unescap entit(?:y|ies) encod punctuat ellips
  anführung umlaut guillemet comilla acento virgolett aspas кавыч`,
  '引号|转义|引用符|クォート|エスケープ|따옴표',
);

const COMMENTING = anyOf(
  `comment uncomment docs?\\b docstring document haddock jsdoc javadoc todo fixme note header licen[cs] copyright shebang
  komment coment коммент`,
  '注释|註解|コメント|주석',
);

const CREATING = anyOf(
  `cop(?:y|ie) duplicat clone creat new.(?:file|module|version) another second similar variant version.of translat convert
  ^port\\b renam mov(?:e|ing) backup typescript kopi erstell cré crea cri[ae] копи созда`,
  '复制|创建|新建|コピー|作成|복사|생성',
);

const REPEATING = anyOf(
  'twice again repeat duplicat cop(?:y|ie) overload second zweimal deux dos дважды',
  '两次|二回|두 번',
);

const DOCUMENTING =
  /^(?:document\b|(?:add|write)\b(?: [\w-]+){0,3} (?:comments?|docstrings?|haddocks?|jsdoc|javadoc|rustdoc|godoc)\b)/i;
const MORE_WORK = /\b(?:and|then|also|plus|while|support|field|option|flag|param\w*|column|method|pars\w+)\b|[,&]/i;

const ENGLISH = /\b(?:the|to|of|and|for|with|should|when|that|add|fix|make|use|set|give|raise|instead)\b/i;

// Past this an instruction is a pasted report, whose start says what is wanted.
const LONGEST = 8000;

/** What an instruction asks for, as far as its words tell. */
export class Intent {
  readonly text: string;
  readonly terms: ReadonlySet<string>;

  /** With what a linter may have said. */
  private readonly complaints: string;

  constructor(instruction: string, evidence = '') {
    this.complaints = `${instruction.slice(0, LONGEST)}\n${evidence.slice(0, LONGEST)}`;
    this.text = instruction.slice(0, LONGEST);
    this.terms = new Set(termsIn(this.text));
  }

  get removes(): boolean {
    return REMOVING.test(this.text) || /\b(?:unused|never used)\b/i.test(this.complaints);
  }

  /** It has code rewritten, moved or replaced, which may make some of it go. */
  get reshapes(): boolean {
    return RESHAPING.test(this.text);
  }

  /** It speaks of a whole class of things, without naming each. */
  get isSweeping(): boolean {
    return SWEEPING.test(this.text);
  }

  get concernsSpacing(): boolean {
    return FORMATTING.test(this.complaints) || SPACING.test(this.complaints);
  }

  /** Quotes, typography and escapes. */
  get concernsLettering(): boolean {
    return FORMATTING.test(this.complaints) || LETTERING.test(this.complaints);
  }

  get concernsComments(): boolean {
    return COMMENTING.test(this.text);
  }

  /** All that it asks for is comments, so no code may change. */
  get onlyDocuments(): boolean {
    const [first = '', ...others] = this.text.trim().split(/(?<=\w[.;!])\s+|\n+/);
    return (
      DOCUMENTING.test(first) &&
      !MORE_WORK.test(first) &&
      others.every((sentence) => /^(?:change no|do not|don't|keep|leave|no )/i.test(sentence))
    );
  }

  get createsFiles(): boolean {
    return CREATING.test(this.text);
  }

  get repeats(): boolean {
    return REPEATING.test(this.text);
  }

  /** Then the lack of a word from the lists above means something. */
  get isEnglish(): boolean {
    return ENGLISH.test(this.text);
  }

  /** Whether it holds this text as it is, and not as a piece of a longer word. */
  spells(text: string): boolean {
    const pattern = text.replace(/[^\p{L}\p{N}]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
    return text !== '' && new RegExp(`(?<![A-Za-z\\d_])${pattern}(?![A-Za-z\\d_])`, 'iu').test(this.text);
  }

  /** The instruction's terms that the text has too. */
  sharedWith(text: string): string[] {
    return [...new Set(termsIn(text))].filter((term) => this.terms.has(term));
  }
}
