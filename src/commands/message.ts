// git agent message: a commit message for the staged change.
import { harmless } from '../core/text/quoting';
import { Meter } from '../flows/generate/converse';
import { writeMessage } from '../flows/message/message';
import { defineCommand } from './define';
import { SERVER_SETTINGS, USAGE_JSON } from './shared';

export const message = defineCommand({
  name: 'message',
  summary: 'Print a commit message for the staged change',
  usage: [''],
  description: [
    'The model writes it in the style of the recent log. It commits nothing. With nothing staged the exit code is 1.',
    "A diff that is too large for the model's window is summarised by file. Of a likely secret, a filtered file and a file that is not text, the model sees only the name. A warning names the files in each case.",
  ],
  arity: [0, 0],
  options: {},
  settings: [...SERVER_SETTINGS, 'retries', 'effort'],
  needs: ['read', 'template', 'post'],
  json: `{message, model, files, summarised, leftOut, requests, ${USAGE_JSON}}`,
  examples: [['git commit -e -m "$(git agent message)"', "Commit, starting from the model's message."]],
  run: async (fx, { settings }) => {
    const meter = new Meter();
    const written = await writeMessage(fx, settings, meter);
    return { text: harmless(`${written.message}\n`), json: { ...written, ...meter.report() } };
  },
});
