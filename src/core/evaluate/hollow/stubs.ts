// Finds functions whose body a change leaves unwritten.
import { isTestFile } from '../../locate/roles';
import { ownName } from '../../syntax/definitions';
import { addedLines } from '../collateral/comparison';
import type { Judged } from '../collateral/judged';
import { hasWords, holderAt, joinLines, linesOfDefinition } from '../collateral/version';
import { identifiersIn, spellsOut } from '../instruction/mentions';
import type { FunctionOrHandler } from './blocks';
import { CONSTANT_BODY, UNWRITTEN, WORK_LEFT } from './patterns';
import { annotate, type InspectedFile, type Circumstances } from './subject';

/** In these languages, a method that raises an error is the way to write an abstract one. */
const RAISES_IF_ABSTRACT = /\.(?:pyi?|rb|[cm]?jsx?|lua)$/;
const DECLARED_EMPTY = /abstract|overload|override|virtual|hookspec/i;

const hasParameters = ({ header }: FunctionOrHandler): boolean =>
  identifiersIn(/\(([^()]*)\)[^()]*$/.exec(header)?.[1]?.replace(/\b\w\b/g, '$&_') ?? '').some(
    (word) => !/^(?:self|cls|mut|void)$/.test(word),
  );

function judgeFunction(file: InspectedFile, block: FunctionOrHandler, { instruction, isFix }: Circumstances): Judged[] {
  const { path, before, after } = file;
  const { body, range } = block;
  const definition = holderAt(after, range[1] - 1);
  const isUnwritten = (UNWRITTEN.test(body) || (body === 'undefined' && path.endsWith('.hs'))) && !body.includes('; ');
  if (definition?.range[1] !== range[1] || !(isUnwritten || CONSTANT_BODY.test(body))) return [];
  const [name, lines] = [ownName(definition.name), linesOfDefinition(after, definition)];
  const old = before.definitions.find((one) => one.name === definition.name);
  const isGutted = old !== undefined && body !== '' && !joinLines(linesOfDefinition(before, old)).includes(body);
  const wasWritten =
    old !== undefined && linesOfDefinition(before, old).filter(hasWords).length > lines.filter(hasWords).length;
  const added = new Set(addedLines(file));
  if (old ? !isGutted && !wasWritten : !lines.some((line) => added.has(line) && line.code.includes(name))) return [];

  const marker = WORK_LEFT.exec(
    joinLines(
      lines.filter((line) => added.has(line)),
      'comment',
    ),
  )?.[0];
  const stub = (isCertain: boolean): Judged[] => {
    const message = `${name} is only a stub${isCertain ? '; write its body' : ''}`;
    return [annotate(file, { index: range[0] - 1 }, message, isCertain && instruction !== '' && !isTestFile(path))];
  };
  // The instruction may dictate the body.
  const dictated = [marker, /NotImplemented\w*|not implemented|todo!|unimplemented!/i.exec(body)?.[0]];
  if (!isFix && dictated.some((text) => text !== undefined && spellsOut(instruction, text))) return [];
  if (marker !== undefined) return stub(true);
  if (isTestFile(path) || path.endsWith('.pyi')) return [];
  const isDeclaredEmpty = DECLARED_EMPTY.test(joinLines(lines, 'code').split(name, 1).join());
  const isMethod = definition.name !== name;
  if (isUnwritten && isMethod && RAISES_IF_ABSTRACT.test(path))
    return isDeclaredEmpty || before.lines.some(({ code }) => UNWRITTEN.test(code.trim())) ? [] : stub(false);
  if (isUnwritten) return stub(true);
  if (isDeclaredEmpty || !hasParameters(block) || (body === '...' && isMethod)) return [];
  if (isFix && old) return stub(true);
  return spellsOut(instruction, name) && !spellsOut(instruction, body.replace(/^return ?|["']/g, ''))
    ? stub(false)
    : [];
}

export function findStubs(file: InspectedFile, circumstances: Circumstances): Judged[] {
  return file.blocks.flatMap((block) => (block.kind === 'function' ? judgeFunction(file, block, circumstances) : []));
}
