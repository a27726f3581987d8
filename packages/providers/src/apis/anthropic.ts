import Anthropic from '@anthropic-ai/sdk';
import type { ModelSummary } from '@codalus/protocol';
import { type Exchange, SDK_OPTIONS } from '../exchange.ts';
import { isRefusal } from '../failures.ts';
import { messagesRequest, OPTIONAL_PARTS } from './anthropic-request.ts';
import { readMessageStream } from './anthropic-stream.ts';
import type { Api } from './api.ts';
import { learnQuirk } from './quirks.ts';

const API_VERSION = '2023-06-01';

function clientFor({ base, sdkFetch: fetch }: Exchange): Anthropic {
  // The SDK adds /v1 itself.
  return new Anthropic({ ...SDK_OPTIONS, baseURL: base.replace(/\/v1$/, ''), fetch, openTelemetry: false });
}

async function listModels(exchange: Exchange): Promise<ModelSummary[]> {
  const page = await exchange.call(() => clientFor(exchange).models.list({ limit: 1000 }));
  return page.data
    .filter((model) => model.lifecycle !== 'retired' && !model.id.includes('embed'))
    .map(({ id, display_name, capabilities, max_input_tokens }) => ({
      id,
      detail: display_name,
      tools: capabilities ? true : undefined,
      pictures: capabilities?.image_input?.supported,
      reasons: capabilities?.thinking?.supported,
      contextTokens: max_input_tokens ?? undefined,
    }));
}

export const anthropic: Api = {
  headers: (key) => ({ 'anthropic-version': API_VERSION, ...(key && { 'x-api-key': key }) }),
  listModels,
  openModel: async (_opening, { model, settings }) => ({
    findWindow: async (exchange) =>
      (await exchange.call(() => clientFor(exchange).models.retrieve(model))).max_input_tokens ?? undefined,
    prepare(prompt, quirks) {
      const choices = {
        model,
        quirks,
        maxOutputTokens: settings['ai.anthropic.maxOutputTokens'],
        replayThinking: true,
      };
      let sent: unknown;
      return {
        async *attempt(exchange) {
          const body = messagesRequest(prompt, choices);
          sent = body;
          const client = clientFor(exchange);
          return yield* readMessageStream(await exchange.call(() => client.messages.create(body).asResponse()));
        },
        adjust(error) {
          if (!isRefusal(error, /signature|thinking.? blocks?/i))
            return learnQuirk(quirks, OPTIONAL_PARTS, sent, error);
          // A signature stops being valid when what came before it changes, as when a file is newly excluded.
          const replayed = choices.replayThinking && prompt.turns.some((turn) => 'replay' in turn && turn.replay);
          choices.replayThinking = false;
          return replayed;
        },
      };
    },
  }),
};
