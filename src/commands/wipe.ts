// git agent wipe: resets the session.
import { defineCommand } from './define';

export const wipe = defineCommand({
  name: 'wipe',
  summary: 'Reset the session file',
  usage: [''],
  description: ['Empties the pile and the ruck, also where the file is damaged. Proposals and stored replies stay.'],
  arity: [0, 0],
  options: {},
  needs: ['state'],
  json: '{wiped: true}',
  examples: [['git agent wipe --session review', 'Reset the session named review.']],
  run: async ({ state }) => {
    await state.reset();
    return { text: '', json: { wiped: true } };
  },
});
