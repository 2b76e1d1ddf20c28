import type { Gate } from './gate';

export const instructionGate: Gate = async () => ({});
