import type { Gate } from './gate';

export const hollowGate: Gate = async () => ({});
