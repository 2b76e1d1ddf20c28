// Finds the syntax errors in JSON, YAML and TOML.
import { printParseErrorCode, visit } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { parseAllDocuments } from 'yaml';
import type { DataFormat } from '../../core/syntax/data';
import type { SyntaxFault } from '../../core/syntax/outline';
import { firstLine } from '../../core/text/wording';
import { wordsIn } from '../../core/locate/words';

const faultAt = (line: number, cause: string): SyntaxFault => ({ range: [line, line], cause });

function jsonFaults(text: string, isLenient: boolean): SyntaxFault[] {
  const faults: SyntaxFault[] = [];
  const keys: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: () => void keys.push(new Set()),
      onObjectEnd: () => void keys.pop(),
      onObjectProperty(key, _offset, _length, line) {
        // "//" is the usual stand-in for a comment.
        if (keys.at(-1)?.has(key) && key !== '//') faults.push(faultAt(line + 1, 'a key occurs twice'));
        keys.at(-1)?.add(key);
      },
      onError: (code, _offset, _length, line) =>
        faults.push(faultAt(line + 1, wordsIn(printParseErrorCode(code)).join(' '))),
    },
    { disallowComments: !isLenient, allowTrailingComma: isLenient },
  );
  return faults;
}

const yamlFaults = (text: string): SyntaxFault[] =>
  parseAllDocuments(text, { logLevel: 'silent' })
    .flatMap(({ errors }) => errors)
    .map(({ linePos, message }) => faultAt(linePos?.[0].line ?? 1, firstLine(message).replace(/ at line .*/, '')));

function tomlFaults(text: string): SyntaxFault[] {
  try {
    parseToml(text, { integersAsBigInt: 'asNeeded' });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return [faultAt(error.line, firstLine(error.message).replace(/^.*?: /, ''))];
  }
}

/** JSON that had comments or trailing commas `earlier` may keep them. Undefined for text nested too deeply to read. */
export function faultsIn(format: DataFormat, marked: string, earlier: string): SyntaxFault[] | undefined {
  const [text = '', old = ''] = [marked, earlier].map((version) => version.replace(/^\ufeff/, ''));
  try {
    if (format === 'yaml') return yamlFaults(text);
    if (format === 'toml') return tomlFaults(text);
    return jsonFaults(text, format === 'json-with-comments' || jsonFaults(old, false).length > 0);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
