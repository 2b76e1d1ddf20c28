// The back end for an HTTP server: sends a request, adapts it to refusals, and collects the reply.
import { AgentError } from '../../core/errors';
import type { Completion, Prompt } from '../../core/model/exchange';
import { parseAddress } from '../../core/model/address';
import { explainFault, modelHints } from '../../core/model/explain';
import { type Fault, isTransient } from '../../core/model/fault';
import { memoise } from '../../core/model/memoise';
import { serverDefaultModel, type Profile } from '../../core/model/profile';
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
interface ModelState {
  route: Route;
  adaptations: Set<Adaptation>;
  cutGuard: CutGuard;
  speaksResponses?: boolean;
}

const REFUSES_OVERFLOW = ['llama.cpp', 'vllm'];

class Server implements Backend {
  private readonly stateOf = memoise(async (model: string | undefined): Promise<ModelState> => ({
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
    const { window, takesGrammar } = (await this.stateOf(model)).route;
    const models = profile.models.map(connection.redactReal);
    return {
      kind: profile.kind,
      location: connection.address.base,
      models,
      model,
      window,
      grammar: takesGrammar,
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

    const state = await this.stateOf(model);
    const temperature = configuredTemperature({ temperature: settings.temperature, attempt: options.attempt });
    const request = { ...chatRequest(prompt, { model, temperature }), ...(await state.route.fit(prompt, options)) };
    const reply = new ReplyStream(prompt, options, connection.secrets);
    const started = performance.now();
    let cap = request.max_tokens;

    /** Gives a fault only while the request can still be sent again, which is until the reply has begun. */
    const send = async (own: ChatRequest): Promise<{ fault?: Fault }> => {
      const { route } = state;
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
    const fault = await this.sendAdapting(state, request, send).catch((error: unknown) => {
      throw connection.explain(error);
    });
    if (fault) throw explain(fault);
    const seconds = (performance.now() - started) / 1000;
    await state.cutGuard.check({
      prompt,
      count: reply.promptCount,
      missedCount: reply.isEnough && state.route.isLocal && !REFUSES_OVERFLOW.includes(profile.kind),
      recount: (change) => this.countPrompt(state, { ...request, messages: change(request.messages) }, prompt),
    });
    const completion = reply.finish(model, seconds);
    const fillsWindow = (completion.usage.promptTokens + (cap ?? 0)) * 1.05 >= (state.route.window ?? Infinity);
    const capIsFinal =
      settings.maxTokens !== undefined || cap === undefined || cap !== request.max_tokens || fillsWindow;
    return { ...completion, capIsFinal, model: connection.redactReal(completion.model) };
  }

  /** Asks for one token, to learn how many the server reads. */
  private async countPrompt(state: ModelState, request: ChatRequest, prompt: Prompt): Promise<PromptCount> {
    let count: PromptCount = {};
    await this.sendAdapting(state, { ...request, max_tokens: 1 }, async (own) => {
      const answer = await state.route.send(own, prompt);
      if (!answer.ok) return { fault: await readFault(answer) };
      await state.route.read(answer, (chunk) => (count = chunk.promptTokens ? chunk : count));
      return {};
    }).catch((error: unknown) => {
      throw this.connection.explain(error);
    });
    return count;
  }

  /** Sends until the server accepts, or refuses in a way that neither waiting nor a change to the request mends. */
  private async sendAdapting(
    state: ModelState,
    original: ChatRequest,
    send: (request: ChatRequest) => Promise<{ fault?: Fault }>,
  ): Promise<Fault | undefined> {
    const request = [...state.adaptations].reduce(
      (changed, adaptation) => (adaptation.appliesTo(changed) ? adaptation.apply(changed) : changed),
      original,
    );
    const { speaksResponses } = state;
    const remedy = (fault: Fault): Adaptation | undefined =>
      adaptationFor(fault, request, this.context.settings.maxTokens !== undefined);
    const { fault } = await this.backoff.run(
      () => send(request),
      (own) => isTransient(own) && !remedy(own) && !withCapLowered(own, request),
    );
    if (!fault) return undefined;
    const lowered = withCapLowered(fault, request);
    if (lowered) return this.sendAdapting(state, lowered, send);
    if (!speaksResponses && needsResponses(fault)) {
      Object.assign(state, { speaksResponses: true, route: viaResponses(this.connection, state.route) });
      return this.sendAdapting(state, original, send);
    }
    const adaptation = remedy(fault);
    if (!adaptation) return fault;
    const { warning, setting } = adaptation;
    const concernsUser = !setting || this.context.settings[setting] !== undefined;
    if (warning && concernsUser && !state.adaptations.has(adaptation)) this.context.ui.warn(warning);
    state.adaptations.add(adaptation);
    return this.sendAdapting(state, original, send);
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
