// Adds up and prints token counts.
import type { Usage } from './exchange';

export const NO_USAGE: Usage = { promptTokens: 0, completionTokens: 0, seconds: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  promptTokens: a.promptTokens + b.promptTokens,
  cachedTokens: a.cachedTokens === undefined ? b.cachedTokens : a.cachedTokens + (b.cachedTokens ?? 0),
  completionTokens: a.completionTokens + b.completionTokens,
  seconds: a.seconds + b.seconds,
});

export const usageReport = (usage: Usage): Usage & { tokensPerSecond: number } => ({
  ...usage,
  seconds: Number(usage.seconds.toFixed(3)),
  tokensPerSecond: usage.seconds > 0 ? Number((usage.completionTokens / usage.seconds).toFixed(1)) : 0,
});

export function describeUsage(usage: Usage): string {
  const { promptTokens, completionTokens, seconds, tokensPerSecond } = usageReport(usage);
  return `${promptTokens} tokens in${usage.cachedTokens ? ` (${usage.cachedTokens} cached)` : ''}, ${completionTokens} out, ${seconds.toFixed(1)} s, ${tokensPerSecond} tokens/s`;
}
