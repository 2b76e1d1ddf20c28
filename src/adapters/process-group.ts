// Ends a child process together with all that it started.
import { execaSync } from 'execa';
import { codeOf } from '../core/errors';
import { isWindows, programPath } from './programs';

export function killGroup(pid: number | undefined): void {
  try {
    if (pid && isWindows)
      execaSync(programPath('taskkill', process.env), ['/T', '/F', '/PID', String(pid)], { reject: false });
    else if (pid) process.kill(-pid, 'SIGKILL');
  } catch (error) {
    // macOS says EPERM for a group of zombies.
    if (!['ESRCH', 'EPERM'].includes(codeOf(error) ?? '')) throw error;
  }
}
