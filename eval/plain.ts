// The plain baseline: one prompt with one file, whose reply's code block becomes that file. With a check, it asks
// again until the check passes or the time is up.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import * as z from 'zod/mini';
import { linesOf } from '../bench/support/execute';
import { runTool } from '../bench/support/tool';
import { isTestFile } from '../src/core/locate/roles';
import { instructionWords, looksLikeName } from '../src/core/operations/mentions';
import { languageOf } from '../src/core/syntax/languages';

const CHECK_SECONDS = 10;
const OUTPUT_CHARS = 1500;
const TEMPERATURES = { first: 0.2, later: 0.7 };

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { url: text, model: text, seconds: text, check: text, instruction: text },
});
const completion = z.object({ choices: z.array(z.object({ message: z.object({ content: z.string() }) })) });

/** Of the source files, the one that holds the instruction's names most often. */
function chooseFile(instruction = ''): string {
  const names = instructionWords(instruction).filter(looksLikeName);
  const countIn = (path: string): number => {
    const words = `${path} ${readFileSync(path, 'utf8')}`.split(/\W+/);
    return words.filter((word) => names.includes(word)).length;
  };
  const sources = linesOf(spawnSync('git', ['ls-files'], { encoding: 'utf8', maxBuffer: Infinity }).stdout)
    .filter((path) => languageOf(path) && !isTestFile(path) && !/test/.test(path))
    .map((path) => ({ path, count: countIn(path) }));
  const [best] = sources.sort((a, b) => b.count - a.count);
  if (!best) throw new Error('there is no source file');
  return best.path;
}

function runCheck(command: string): { passed: boolean; output: string } {
  const { status, stdout, stderr } = spawnSync('timeout', [String(CHECK_SECONDS), 'sh', '-c', command], {
    encoding: 'utf8',
  });
  return { passed: status === 0, output: (stdout + stderr).slice(0, OUTPUT_CHARS) || 'The tests did not end.' };
}

/** The longest code block of the reply; undefined if the request is refused or runs out of time. */
async function ask(content: string, temperature: number, signal: AbortSignal): Promise<string | undefined> {
  const noThought = { chat_template_kwargs: { enable_thinking: false } };
  const body = JSON.stringify({
    model: values.model,
    messages: [{ role: 'user', content }],
    temperature,
    ...noThought,
  });
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body, signal };
  const response = await fetch(`${values.url}/chat/completions`, request).catch(() => undefined);
  if (!response?.ok) return undefined;
  const reply = completion.parse(await response.json()).choices[0]?.message.content ?? '';
  const blocks = Array.from(reply.matchAll(/^```.*\n([^]*?)^```/gm), ([, code = '']) => code);
  return blocks.sort((a, b) => b.length - a.length)[0] ?? '';
}

runTool(async () => {
  const { instruction, check } = values;
  const signal = AbortSignal.timeout(Number(values.seconds) * 1000);
  const path = positionals[0] ?? chooseFile(instruction);
  const original = readFileSync(path, 'utf8');
  const wish = instruction ?? `Its tests fail:\n${runCheck(check ?? 'false').output}\nFix the bug.`;
  const prompt = `This is ${path}:\n\`\`\`\n${original}\`\`\`\n${wish}\nReply with only the complete new file, in one code block.`;
  for (let temperature = TEMPERATURES.first; ; temperature = TEMPERATURES.later) {
    const code = await ask(prompt, temperature, signal);
    if (code === undefined) break;
    writeFileSync(path, code || original);
    if (check ? runCheck(check).passed : code !== '') return;
  }
  writeFileSync(path, original);
  process.exitCode = 6;
});
