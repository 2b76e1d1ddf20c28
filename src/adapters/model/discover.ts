// Probes the configured server to learn what kind it is.
import { isLoading } from '../../core/model/fault';
import { withLmStudio } from '../../core/model/lmstudio';
import { hostedAt } from '../../core/model/presets';
import { type Profile, profileOf } from '../../core/model/profile';
import type { Backoff } from './backoff';
import type { Connection, ProbeResult } from './connection';

/** Learns what the configured server is, with three requests side by side; one, to a hosted service. */
export async function discover(connection: Connection, backoff: Backoff): Promise<Profile> {
  const { base, root } = connection.address;
  const hosted = hostedAt(base);
  // While llama-server loads its model it answers 503 to everything, and would pass for a generic server.
  const ask = (url: string): Promise<ProbeResult> => backoff.run(() => connection.probe(url), isLoading);
  const native = hosted ? [] : [ask(`${root}/props`), ask(`${root}/api/ps`)];
  const [models, props, loaded] = await Promise.all([ask(`${base}/models`), ...native]);
  const profile = profileOf({
    hosted,
    software: models.software,
    models: models.value,
    llamaProps: props?.value,
    ollamaLoaded: loaded?.value,
  });
  // Any server on Python's http.server looks like mlx_lm so far.
  if (profile.kind === 'mlx' && (await ask(`${root}/health`)).value === undefined)
    return { ...profile, kind: 'generic' };
  return profile.kind === 'lmstudio' ? withLmStudio(profile, (await ask(`${root}/api/v1/models`)).value) : profile;
}
