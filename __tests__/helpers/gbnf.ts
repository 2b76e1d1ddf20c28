const TOKEN = /"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|\{[\d,]+\}|[a-z][a-z\d]*|\S/g;

/** No rule refers to itself, so the grammar is a regular expression. */
export function grammarPattern(grammar) {
  const lines = grammar.trim().split('\n');
  const rules = Object.fromEntries(lines.map((line) => line.split(' ::= ')));
  const expand = (name) => `(?:${rules[name].match(TOKEN).map(translate).join('')})`;
  function translate(token) {
    if (token.startsWith('"')) return `(?:${JSON.parse(token).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`;
    return /^[a-z]/.test(token) ? expand(token) : token;
  }
  return new RegExp(`^${expand('root')}$`);
}
