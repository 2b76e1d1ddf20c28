import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../__tests__/helpers/sandbox';
import { llamaServer, say } from './backends';

const SAMPLES = [
  readFileSync(join(PROJECT, 'README.md'), 'utf8'),
  readFileSync(join(PROJECT, 'src/core/settings.ts'), 'utf8'),
];
const QUESTIONS = [
  'Write a Python function that adds two numbers.',
  'What is the capital of France?',
  'Count from 1 to 12.',
];

async function behaviourOf(file: string): Promise<{ tokens: unknown[]; replies: string[] }> {
  const { env, stop } = await llamaServer(file);
  const post = async (path: string, body: object) =>
    (await fetch(env.GIT_AGENT_URL + path, { method: 'POST', body: JSON.stringify(body) })).json();
  const [tokens, replies] = [[], []];
  try {
    for (const content of SAMPLES) tokens.push((await post('/tokenize', { content })).tokens);
    for (const content of QUESTIONS) {
      const { choices } = await post('/v1/chat/completions', {
        messages: [{ role: 'user', content }],
        temperature: 0,
        max_tokens: 60,
      });
      replies.push(choices[0].message.content);
    }
  } finally {
    await stop();
  }
  return { tokens, replies };
}

test("convert: SmolLM2-135M gives the tokens and the greedy text of llama.cpp's own conversion", async () => {
  const reference = process.env.GIT_AGENT_TEST_REFERENCE;
  if (!reference)
    throw new Error('set GIT_AGENT_TEST_REFERENCE to the Q4_0 file that llama.cpp makes of SmolLM2-135M-Instruct');
  const args = ['setup', 'local', '--trial', '--json', '--model', 'hf:HuggingFaceTB/SmolLM2-135M-Instruct'];
  const { location } = JSON.parse(
    execFileSync(join(PROJECT, 'bin', 'git-agent'), args, { encoding: 'utf8', env: process.env }),
  );
  const ours = await behaviourOf(location);
  say(ours.replies.join('\n---\n'));
  expect(ours).toEqual(await behaviourOf(reference));
});
