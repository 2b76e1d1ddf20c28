// Times the embedded engine rewriting a file, with and without prompt-lookup speculation.
// Usage: npx tsx real/speculation.ts MODEL.gguf, after `git agent setup local`.
import type { Context } from '../src/adapters/context';
import { loadModel, startEngine } from '../src/adapters/model/embedded/engine';
import { Runner } from '../src/adapters/model/embedded/runner';
import type { Prompt } from '../src/core/exchange';

const ROUNDS = 3;
const FILE = `def area(width, height):
    return width * height

def perimeter(width, height):
    return 2 * (width + height)

def describe(name, width, height):
    size = area(width, height)
    edge = perimeter(width, height)
    print(f"{name}: {size} square metres, {edge} metres of wall")

for room in [("kitchen", 3, 4), ("hall", 2, 7), ("study", 3, 3)]:
    describe(*room)
`;
const PROMPT: Prompt = {
  system: 'You edit code. Answer with the whole file in a code block.',
  user: `\`\`\`python\n${FILE}\`\`\`\nRename the function describe to report. Keep the rest as it is.`,
  grammar: 'root ::= "```python\\n" [^`]+ "```"',
  parts: [],
};

async function measure(path: string): Promise<void> {
  const { signal } = new AbortController();
  const context = {
    settings: { temperature: 0, maxTokens: 200 },
    env: process.env,
    signal,
    importModule: (url: string) => import(url),
  } as Context;
  const loaded = await loadModel(await startEngine(context), path, signal);
  const texts = new Set<string>();
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const speculation = round % 2 === 1;
    const before = process.cpuUsage();
    const { text, usage } = await new Runner(loaded, context, speculation).complete(PROMPT, {});
    const { user, system } = process.cpuUsage(before);
    texts.add(text);
    console.log(JSON.stringify({ speculation, ...usage, cpuSeconds: (user + system) / 1e6 }));
  }
  console.log(texts.size === 1 ? 'all replies are the same' : 'the replies differ');
}

void measure(process.argv[2] ?? '');
