import type { Gate } from './gate';

export const diagnosticsGate: Gate = async () => ({});
