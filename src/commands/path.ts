// git agent path: prints a piled file.
import { shownText } from '../core/view/extent';
import { viewOfPile } from '../flows/view/gather';
import { entryAt } from '../flows/session/pile';
import { defineCommand } from './define';

export const path = defineCommand({
  name: 'path',
  summary: 'Print the content of a file in the pile',
  usage: ['INDEX'],
  description: [
    'INDEX is the number that list and pile print. The content is the working file as it is now, or its piled parts.',
  ],
  arity: [1, 1],
  options: {},
  needs: ['read', 'state'],
  json: '{index, path, content}',
  examples: [['git agent path 0', "Print the pile's first file."]],
  run: async (fx, { args: [index = ''] }) => {
    const entry = entryAt((await fx.state.load()).pile, index);
    const content = (await viewOfPile(fx, [entry])).files.map(shownText).join('');
    return { text: content, json: { index: Number(index), path: entry.path, content } };
  },
});
