import { AgentError } from '../../core/errors';
import type { Completion, Prompt } from '../../core/model/exchange';
import { parseAddress } from '../../core/model/address';
import { explainFault, modelHints } from '../../core/model/explain';
import { type Fault, isTransient } from '../../core/model/fault';
import { memoise } from '../../core/model/memoise';
import { serverDefaultModel, type Profile, takesGrammar } from '../../core/model/profile';
import { ReplyStream } from '../../core/model/reply';
import type { ModelReport } from '../../core/model/report';
import {
  type Adaptation,
  adaptationFor,
  type ChatRequest,
  chatRequest,
  withCapLowered,
} from '../../core/model/request';
import { needsResponses } from '../../core/model/responses';
import { configuredTemperature } from '../../core/model/sampling';
import type { PromptCount } from '../../core/model/truncation';
import type { Backend } from '../../effects/configure';
import type { PostOptions } from '../../effects/post';
import type { Context } from '../context';
import { Backoff } from './backoff';
import { Connection, readFault } from './connection';
import { CutGuard } from './cut-guard';
import { discover } from './discover';
import { findKey } from './key';
import { type Route, routeTo, viaResponses } from './routes';

/** What is learnt about one model, once for all requests. */
interface Lane {
  route: Route;
  adaptations: Set<Adaptation>;
  cutGuard: CutGuard;
  speaksResponses?: boolean;
}

const REFUSES_OVERFLOW = ['llama.cpp', 'vllm'];

class Server implements Backend {
  private readonly laneOf = memoise(async (model: string | undefined): Promise<Lane> => ({
    route: await routeTo(this.connection, this.profile, this.context.settings, model),
    adaptations: new Set(),
    cutGuard: new CutGuard(),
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
    const model = name ?? context.settings.model ?? serverDefaultModel(profile);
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
    const model = options.model ?? settings.model ?? serverDefaultModel(profile);
    if (!model && profile.kind === 'ollama') throw noOllamaModel(profile.models.map(connection.redactReal));
    const explain = (fault: Fault): AgentError =>
      explainFault(fault, {
        prompt,
        model,
        models: profile.models.map(connection.redactReal),
        redact: connection.redact,
      });

    const lane = await this.laneOf(model);
    const temperature = configuredTemperature({ temperature: settings.temperature, attempt: options.attempt });
    const request = { ...chatRequest(prompt, { model, temperature }), ...(await lane.route.fit(prompt, options)) };
    const reply = new ReplyStream(prompt, options, connection.secrets);
    const started = performance.now();
    let cap = request.max_tokens;

    /** Gives a fault only while the request can still be sent again, which is until the reply has begun. */
    const send = async (own: ChatRequest): Promise<{ fault?: Fault }> => {
      const { route } = lane;
      cap = own.max_tokens ?? own.max_completion_tokens;
      const answer = await route.send(own, prompt);
      if (!answer.ok) return { fault: await readFault(answer) };
      let early: Fault | undefined;
      await route
        .read(answer, (chunk) => {
          if (chunk.fault && !reply.hasBegun) early = chunk.fault;
          if (chunk.fault) throw explain(chunk.fault);
          if (chunk.read !== undefined) options.onStage?.({ name: 'reading', fraction: chunk.read });
          reply.add({ ...chunk, finish: chunk.finish && connection.redactReal(chunk.finish) });
          if (reply.isEnough) throw new Error('enough');
        })
        .catch((error: unknown) => {
          if (!early && !reply.isEnough) throw error;
        });
      return { fault: early };
    };
    const fault = await this.persist(lane, request, send).catch((error: unknown) => {
      throw connection.explain(error);
    });
    if (fault) throw explain(fault);
    const seconds = (performance.now() - started) / 1000;
    await lane.cutGuard.check({
      prompt,
      count: reply.promptCount,
      missedCount: reply.isEnough && lane.route.isLocal && !REFUSES_OVERFLOW.includes(profile.kind),
      recount: (change) => this.countPrompt(lane, { ...request, messages: change(request.messages) }, prompt),
    });
    const completion = reply.finish(model, seconds);
    const fillsWindow = (completion.usage.promptTokens + (cap ?? 0)) * 1.05 >= (lane.route.window ?? Infinity);
    const capIsFinal = settings.maxTokens !== undefined || cap !== request.max_tokens || fillsWindow;
    return { ...completion, capIsFinal, model: connection.redactReal(completion.model) };
  }

  /** Asks for one token, to learn how many the server reads. */
  private async countPrompt(lane: Lane, request: ChatRequest, prompt: Prompt): Promise<PromptCount> {
    let count: PromptCount = {};
    await this.persist(lane, { ...request, max_tokens: 1 }, async (own) => {
      const answer = await lane.route.send(own, prompt);
      if (!answer.ok) return { fault: await readFault(answer) };
      await lane.route.read(answer, (chunk) => (count = chunk.promptTokens ? chunk : count));
      return {};
    }).catch((error: unknown) => {
      throw this.connection.explain(error);
    });
    return count;
  }

  /** Sends until the server accepts, or refuses in a way that neither waiting nor a change to the request mends. */
  private async persist(
    lane: Lane,
    original: ChatRequest,
    send: (request: ChatRequest) => Promise<{ fault?: Fault }>,
  ): Promise<Fault | undefined> {
    const request = [...lane.adaptations].reduce(
      (changed, adaptation) => (adaptation.appliesTo(changed) ? adaptation.apply(changed) : changed),
      original,
    );
    const { speaksResponses } = lane;
    const remedy = (fault: Fault): Adaptation | undefined =>
      adaptationFor(fault, request, this.context.settings.maxTokens !== undefined);
    const { fault } = await this.backoff.run(
      () => send(request),
      (own) => isTransient(own) && !remedy(own) && !withCapLowered(own, request),
    );
    if (!fault) return undefined;
    const lowered = withCapLowered(fault, request);
    if (lowered) return this.persist(lane, lowered, send);
    if (!speaksResponses && needsResponses(fault)) {
      Object.assign(lane, { speaksResponses: true, route: viaResponses(this.connection, lane.route) });
      return this.persist(lane, original, send);
    }
    const adaptation = remedy(fault);
    if (!adaptation) return fault;
    const { warning, setting } = adaptation;
    const concernsUser = !setting || this.context.settings[setting] !== undefined;
    if (warning && concernsUser && !lane.adaptations.has(adaptation)) this.context.ui.warn(warning);
    lane.adaptations.add(adaptation);
    return this.persist(lane, original, send);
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
