// A language server that takes its cues from the text: a line `// CODE: MESSAGE` is an error, HANG and CRASH are obeyed.
const fs = require('node:fs');
const { spawn } = require('node:child_process');
const { fileURLToPath } = require('node:url');
const { createMessageConnection } = require('vscode-languageserver-protocol/node');

// Its helper stands for the processes that real servers start.
const helper = spawn('sleep', ['600'], { stdio: 'ignore' });
fs.appendFileSync(process.env.SERVER_LOG, `${process.pid} ${helper.pid}\n`);

const rpc = createMessageConnection(process.stdin, process.stdout);
const texts = new Map();
let root;
rpc.onRequest('initialize', ({ rootUri }) => {
  root = fileURLToPath(rootUri);
  fs.writeFileSync(`${root}/server-cache`, '');
  return { capabilities: {} };
});
rpc.onNotification('textDocument/didOpen', ({ textDocument }) => texts.set(textDocument.uri, textDocument.text));

/** `// uses WORD from FILE` is an error unless that file, on disk, holds the word. */
function errorIn(line) {
  const [, word, file] = /\/\/ uses (\w+) from (\S+)/.exec(line) ?? [];
  if (!word) return /\/\/ (\w+): (.*)/.exec(line)?.slice(1);
  const isThere = fs.existsSync(`${root}/${file}`) && fs.readFileSync(`${root}/${file}`, 'utf8').includes(word);
  return isThere ? undefined : ['UndeclaredName', `undefined: ${word}`];
}

rpc.onRequest('textDocument/diagnostic', ({ textDocument }) => {
  const text = texts.get(textDocument.uri);
  if (text.includes('CRASH')) process.exit(3);
  if (text.includes('HANG')) return new Promise(() => {});
  const items = text.split(/\r?\n/).flatMap((content, line) => {
    const [code, message] = errorIn(content) ?? [];
    return code ? { range: { start: { line, character: 0 } }, code, message } : [];
  });
  return { kind: 'full', items };
});
rpc.listen();
