// Names the files of compiled code that the build writes and the start-up reads.
/** `full` holds every function. `small` holds those that every command runs, and is quicker to load. */
export type CacheSize = 'full' | 'small';

/** These run too little code to earn back the full cache. */
const SHORT_COMMANDS = ['pile', 'ruck', 'repo', 'list', 'path', 'root', 'wipe', 'diff', 'status'];

export const cacheSizeFor = (command = ''): CacheSize => (SHORT_COMMANDS.includes(command) ? 'small' : 'full');

/** V8's compiled code suits only the build of Node that made it. */
export const cacheName = (size: CacheSize): string =>
  `git-agent-${size}-${process.version}-${process.platform}-${process.arch}.cache`;
