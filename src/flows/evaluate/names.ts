import type { Gate } from './gate';

export const namesGate: Gate = async () => ({});
