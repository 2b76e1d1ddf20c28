// The languages that have a parser, and which of them a file is in.
import { isComponent, scriptExtension } from '../components';
import { dottedExtension, possibleLanguages } from '../file-types';
import type { Language } from '../language';
import { readC } from './c';
import { readCSharp } from './csharp';
import { readGo } from './go';
import { readHaskell } from './haskell';
import { readJava } from './java';
import { readJavaScript } from './javascript';
import { readKotlin } from './kotlin';
import { readLua } from './lua';
import { readPhp } from './php';
import { pythonDocstrings, readPython } from './python';
import { PYTHON_GAPS, pythonFaults } from './python-faults';
import { readRuby, rubyFaults } from './ruby';
import { readRust } from './rust';
import { readShell, shellFaults } from './shell';

const words = (text: string): string[] => text.trim().split(/\s+/);

const ECMASCRIPT = {
  definitions: words(`function_signature method_signature abstract_method_signature property_signature
    type_alias_declaration enum_declaration`),
  containers: words('class_declaration abstract_class_declaration interface_declaration internal_module module'),
  functions: words('function_declaration generator_function_declaration method_definition'),
  wrappers: words('export_statement ambient_declaration expression_statement'),
  groups: words('if_statement else_clause try_statement catch_clause finally_clause statement_block'),
  imports: words('import_statement import_alias'),
  comments: ['comment'],
  attributes: ['decorator'],
  read: readJavaScript,
};

const C_FAMILY = {
  definitions: words('preproc_def preproc_function_def alias_declaration concept_definition'),
  wrappers: ['template_declaration'],
  groups: words(`preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef linkage_specification
    declaration_list`),
  imports: words('preproc_include using_declaration'),
  comments: ['comment'],
  read: readC,
};

/** To add a language, add its makers' grammar package and a row here. The build ships every grammar named. */
export const LANGUAGES: readonly Language[] = [
  {
    ...ECMASCRIPT,
    name: 'javascript',
    grammar: 'tree-sitter-javascript/tree-sitter-javascript.wasm',
    extensions: words('js jsx mjs cjs'),
  },
  {
    ...ECMASCRIPT,
    name: 'typescript',
    grammar: 'tree-sitter-typescript/tree-sitter-typescript.wasm',
    extensions: words('ts mts cts'),
  },
  { ...ECMASCRIPT, name: 'typescript', grammar: 'tree-sitter-typescript/tree-sitter-tsx.wasm', extensions: ['tsx'] },
  {
    name: 'python',
    grammar: 'tree-sitter-python/tree-sitter-python.wasm',
    extensions: words('py pyi pyw'),
    definitions: [],
    containers: ['class_definition'],
    functions: ['function_definition'],
    wrappers: words('decorated_definition expression_statement'),
    groups: words(`if_statement elif_clause else_clause try_statement except_clause finally_clause with_statement
      block`),
    imports: words('import_statement import_from_statement future_import_statement'),
    comments: ['comment'],
    read: readPython,
    docstrings: pythonDocstrings,
    lacks: PYTHON_GAPS,
    faults: pythonFaults,
  },
  {
    name: 'go',
    grammar: 'tree-sitter-go/tree-sitter-go.wasm',
    extensions: ['go'],
    definitions: words('function_declaration type_spec type_alias const_spec var_spec'),
    groups: words('type_declaration const_declaration var_declaration var_spec_list'),
    imports: ['import_declaration'],
    comments: ['comment'],
    read: readGo,
  },
  {
    name: 'rust',
    grammar: 'tree-sitter-rust/tree-sitter-rust.wasm',
    extensions: ['rs'],
    definitions: words(`function_item function_signature_item struct_item enum_item union_item type_item const_item
      static_item macro_definition associated_type`),
    containers: words('trait_item mod_item'),
    groups: words('foreign_mod_item declaration_list'),
    imports: words('use_declaration extern_crate_declaration'),
    comments: words('line_comment block_comment'),
    attributes: ['attribute_item'],
    read: readRust,
  },
  {
    name: 'java',
    grammar: 'tree-sitter-java/tree-sitter-java.wasm',
    extensions: ['java'],
    definitions: words(`method_declaration constructor_declaration compact_constructor_declaration enum_constant
      annotation_type_element_declaration`),
    containers: words(`class_declaration interface_declaration enum_declaration record_declaration
      annotation_type_declaration`),
    groups: ['enum_body_declarations'],
    imports: ['import_declaration'],
    comments: words('line_comment block_comment'),
    read: readJava,
  },
  { ...C_FAMILY, name: 'c', grammar: 'tree-sitter-c/tree-sitter-c.wasm', extensions: ['c'] },
  // A .h file may be either language, and the C++ grammar reads both.
  {
    ...C_FAMILY,
    name: 'cpp',
    grammar: 'tree-sitter-cpp/tree-sitter-cpp.wasm',
    extensions: words('h cc cpp cxx hh hpp hxx'),
  },
  {
    name: 'haskell',
    grammar: 'tree-sitter-haskell/tree-sitter-haskell.wasm',
    extensions: ['hs'],
    // "synomym" is the grammar's spelling.
    definitions: words('data_type newtype type_synomym type_family data_family kind_signature'),
    wrappers: words('foreign_import pattern_synonym default_signature'),
    groups: words('imports declarations'),
    imports: ['import'],
    comments: words('comment haddock'),
    attributes: ['pragma'],
    hasClauses: true,
    read: readHaskell,
  },
  {
    name: 'csharp',
    grammar: 'tree-sitter-c-sharp/tree-sitter-c_sharp.wasm',
    extensions: words('cs csx'),
    definitions: words(`method_declaration constructor_declaration property_declaration event_declaration
      delegate_declaration enum_member_declaration local_function_statement`),
    containers: words(`namespace_declaration class_declaration struct_declaration interface_declaration
      record_declaration enum_declaration`),
    wrappers: ['global_statement'],
    groups: words('preproc_if preproc_elif preproc_else'),
    imports: words('using_directive extern_alias_directive'),
    comments: ['comment'],
    read: readCSharp,
  },
  {
    name: 'ruby',
    grammar: 'tree-sitter-ruby/tree-sitter-ruby.wasm',
    extensions: ['rb'],
    definitions: words('method singleton_method'),
    groups: words('singleton_class body_statement if unless elsif else then begin rescue'),
    imports: [],
    comments: ['comment'],
    read: readRuby,
    faults: rubyFaults,
  },
  {
    name: 'php',
    grammar: 'tree-sitter-php/tree-sitter-php.wasm',
    extensions: words('php phtml'),
    definitions: words('function_definition method_declaration enum_case'),
    containers: words('class_declaration interface_declaration trait_declaration enum_declaration'),
    wrappers: ['expression_statement'],
    groups: words('if_statement else_clause else_if_clause compound_statement'),
    imports: words(`namespace_use_declaration require_expression require_once_expression include_expression
      include_once_expression`),
    comments: ['comment'],
    read: readPhp,
  },
  {
    name: 'kotlin',
    grammar: '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
    extensions: words('kt kts'),
    definitions: [],
    imports: ['import'],
    comments: words('line_comment block_comment'),
    read: readKotlin,
  },
  {
    name: 'shell',
    grammar: 'tree-sitter-bash/tree-sitter-bash.wasm',
    extensions: words('sh bash'),
    definitions: [],
    functions: ['function_definition'],
    wrappers: ['declaration_command'],
    groups: words('if_statement elif_clause else_clause'),
    imports: [],
    comments: ['comment'],
    read: readShell,
    faults: shellFaults,
  },
  {
    name: 'lua',
    grammar: '@tree-sitter-grammars/tree-sitter-lua/tree-sitter-lua.wasm',
    extensions: ['lua'],
    definitions: [],
    wrappers: ['variable_declaration'],
    groups: words('if_statement elseif_statement else_statement do_statement block'),
    imports: [],
    comments: ['comment'],
    read: readLua,
  },
];

const withExtension = (extension: string): Language | undefined =>
  LANGUAGES.find(({ extensions }) => extensions.includes(extension));

/** Give `text` where it is at hand: it holds the shebang, and the `lang` of a component's script. */
export function languageOf(path: string, text = ''): Language | undefined {
  if (isComponent(path)) {
    const language = withExtension(scriptExtension(text));
    return language && { ...language, isEmbedded: true };
  }
  const usual = withExtension(dottedExtension(path).slice(1));
  if (usual) return usual;
  // Linguist knows the rarer names, such as Rakefile and a.gemspec. A name that languages share gets no parser.
  const [only, ...others] = possibleLanguages(path, text);
  return others.length === 0 ? withExtension(only?.extensions?.[0]?.slice(1) ?? '') : undefined;
}
