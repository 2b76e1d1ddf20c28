// Names the file of compiled code that the build writes and the start-up reads.
/** V8's compiled code suits only the build of Node that made it. */
export const CODE_CACHE = `git-agent-${process.version}-${process.platform}-${process.arch}.cache`;
