// git agent root: prints the repository's root.
import { defineCommand } from './define';

export const root = defineCommand({
  name: 'root',
  summary: 'Print the repository root',
  usage: [''],
  description: ['The paths that git agent prints, agent.dir and agent.mask are all relative to this folder.'],
  arity: [0, 0],
  options: {},
  needs: ['read'],
  json: '{root}',
  examples: [['cd "$(git agent root)"', 'Go to the root.']],
  run: async ({ read }) => ({ text: `${read.root}\n`, json: { root: read.root } }),
});
