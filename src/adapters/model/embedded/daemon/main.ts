// usage: node daemon.js SOCKET MODEL. Keeps one model loaded between commands.
import { hostInProcess } from '../host';
import { createDaemon } from './server';

const [socket = '', model = ''] = process.argv.slice(2);
const place = {
  env: process.env,
  importModule: (url: string): Promise<unknown> => import(url),
};

const daemon = createDaemon((settings, signal) => hostInProcess(model, { ...place, settings, signal }));
// The command waits for this line, or for the exit that means that another daemon was first.
daemon.listen(socket, () => process.stdout.write('listening\n'));
daemon.on('close', () => process.exit());
