import { AgentError } from '../../core/errors';
import type { Completion, Prompt } from '../../core/exchange';
import { parseAddress } from '../../core/model/address';
import { explainFault, modelHints } from '../../core/model/explain';
import { type Fault, isTransient } from '../../core/model/fault';
import { memoise } from '../../core/model/memoise';
import { defaultModel, type Profile, takesGrammar } from '../../core/model/profile';
import { Reply } from '../../core/model/reply';
import type { ModelReport } from '../../core/model/report';
import {
  type Adaptation,
  adaptationFor,
  type ChatRequest,
  chatRequest,
  temperatureFor,
} from '../../core/model/request';
import type { Backend } from '../../effects/configure';
import type { PostOptions } from '../../effects/post';
import type { Context } from '../context';
import { Backoff } from './backoff';
import { Connection, readFault } from './connection';
import { discover } from './discover';
import { findKey } from './key';
import { type Route, routeTo } from './routes';
import type { Answer } from './transport';

type Opened = { answer: Answer; fault?: undefined } | { fault: Fault };

/** What is learnt about one model, once for all requests. */
interface Lane {
  route: Route;
  adaptations: Set<Adaptation>;
}

class Server implements Backend {
  private readonly laneOf = memoise(async (model: string | undefined): Promise<Lane> => ({
    route: await routeTo(this.connection, this.profile, this.context.settings, model),
    adaptations: new Set(),
  }));

  constructor(
    private readonly context: Context,
    private readonly connection: Connection,
    private readonly backoff: Backoff,
    private readonly profile: Profile,
  ) {}

  redact = (text: string): string => this.connection.redactReal(text);

  async inspect(name?: string): Promise<ModelReport> {
    const { profile, connection, context } = this;
    const model = name ?? context.settings.model ?? defaultModel(profile);
    const { window } = (await this.laneOf(model)).route;
    const models = profile.models.map(connection.redactReal);
    return {
      kind: profile.kind,
      location: connection.address.base,
      models,
      model,
      window,
      grammar: takesGrammar(profile),
      keySource: connection.key?.source,
    };
  }

  async complete(prompt: Prompt, options: PostOptions = {}): Promise<Completion> {
    const { settings } = this.context;
    const { connection, profile } = this;
    const model = options.model ?? settings.model ?? defaultModel(profile);
    if (!model && profile.kind === 'ollama') throw noOllamaModel(profile.models.map(connection.redactReal));
    const explain = (fault: Fault): AgentError =>
      explainFault(fault, {
        prompt,
        model,
        models: profile.models.map(connection.redactReal),
        redact: connection.redact,
      });

    const lane = await this.laneOf(model);
    const { attempt = 0 } = options;
    // mlx_lm alone samples at temperature 0 unless it is told otherwise.
    const temperature = temperatureFor(
      attempt,
      settings.temperature ?? (attempt && profile.kind === 'mlx' ? 0 : undefined),
    );
    const request = { ...chatRequest(prompt, { model, temperature }), ...(await lane.route.fit(prompt)) };
    const reply = new Reply(prompt, options, connection.secrets);
    const started = performance.now();
    try {
      const opened = await this.open(lane, request);
      if (opened.fault) throw explain(opened.fault);
      await lane.route.read(opened.answer, (chunk) => {
        if (chunk.fault) throw explain(chunk.fault);
        reply.add({ ...chunk, finish: chunk.finish && connection.redactReal(chunk.finish) });
        if (reply.isEnough) throw new Error('enough');
      });
    } catch (error) {
      if (!reply.isEnough) throw connection.explain(error);
    }
    const completion = reply.finish(model, (performance.now() - started) / 1000);
    return { ...completion, model: connection.redactReal(completion.model) };
  }

  /** Sends until the server accepts, or refuses in a way that neither waiting nor an adaptation mends. */
  private async open(lane: Lane, original: ChatRequest): Promise<Opened> {
    const request = [...lane.adaptations].reduce(
      (changed, adaptation) => (adaptation.appliesTo(changed) ? adaptation.apply(changed) : changed),
      original,
    );
    const remedy = (fault: Fault): Adaptation | undefined =>
      adaptationFor(fault, request, this.context.settings.maxTokens !== undefined);
    const opened = await this.backoff.run<Opened>(
      async () => {
        const answer = await lane.route.send(request);
        return answer.ok ? { answer } : { fault: await readFault(answer) };
      },
      (fault) => isTransient(fault) && !remedy(fault),
    );
    const adaptation = opened.fault && remedy(opened.fault);
    if (!adaptation) return opened;
    if (adaptation.warning && !lane.adaptations.has(adaptation)) this.context.ui.warn(adaptation.warning);
    lane.adaptations.add(adaptation);
    return this.open(lane, original);
  }
}

const noOllamaModel = (models: string[]): AgentError =>
  models.length > 0
    ? new AgentError('usage', 'Ollama has several models, and agent.model is not set', modelHints(models))
    : new AgentError('usage', 'Ollama has no model yet', ['fetch one, for example: ollama pull qwen2.5-coder:7b']);

export async function connectServer(url: string, context: Context): Promise<Backend> {
  const address = parseAddress(url);
  const connection = new Connection(address, await findKey(address, context), context);
  const backoff = new Backoff(context);
  return new Server(context, connection, backoff, await discover(connection, backoff));
}
