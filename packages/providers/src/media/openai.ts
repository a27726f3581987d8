import type { Exchange } from '../exchange.ts';
import { isRefusal, ServerFailure } from '../failures.ts';
import type { Picture } from '../model.ts';
import { asWords } from '../well-formed.ts';
import { awaitJob, type Made, type Maker, type Order, postJson } from './maker.ts';

// Over plain HTTP: servers of this style differ in their paths and fields, more than the SDK allows for.

type Files = { b64_json?: string; url?: string }[];

interface Images {
  data?: Files;
  usage?: { input_tokens?: number; output_tokens?: number };
}

interface ChatWithImages {
  choices?: { message?: { content?: string | null; images?: { image_url: { url: string } }[] } }[];
  usage?: { prompt_tokens: number; completion_tokens: number };
}

interface VideoJob {
  id?: string;
  /** xAI's names. */
  request_id?: string;
  video?: { url?: string };
  status?: string;
  progress?: number;
  error?: unknown;
  /** Some gateways answer at once, as they do for a picture. */
  data?: Files;
  video_url?: string;
}

const OPENROUTER_ORIGIN = 'https://openrouter.ai';
const DONE = /^(completed?|done|succe)/i;
const FAILED = /^(fail|error|cancel|expired)/i;

const addressOf = ({ mediaType, data }: Picture): string => `data:${mediaType};base64,${data}`;
const filesIn = (files?: Files): string[] =>
  Array.isArray(files) ? files.flatMap(({ b64_json, url }) => b64_json || url || []) : [];

async function makeImage(exchange: Exchange, { model, prompt, pictures }: Order): Promise<Made> {
  const images = pictures.length > 0 ? pictures.map((picture) => ({ image_url: addressOf(picture) })) : undefined;
  const post = (response_format?: string): Promise<Images> =>
    postJson(exchange, `${exchange.base}/images/${images ? 'edits' : 'generations'}`, {
      model,
      prompt,
      images,
      response_format,
    });
  // Bytes spare a visit to another host. GPT image models always give them, and refuse to be asked.
  const reply = await post(/gpt-image/.test(model) ? undefined : 'b64_json').catch((error) =>
    isRefusal(error, /response_format/) ? post() : Promise.reject(error),
  );
  if (!reply.data) throw new ServerFailure(reply);
  const { input_tokens: inputTokens, output_tokens: outputTokens = 0 } = reply.usage ?? {};
  return { files: filesIn(reply.data), usage: inputTokens === undefined ? undefined : { inputTokens, outputTokens } };
}

async function makeImageInChat(exchange: Exchange, { model, prompt, pictures }: Order): Promise<Made> {
  const images = pictures.map((picture) => ({ type: 'image_url', image_url: { url: addressOf(picture) } }));
  const messages = [{ role: 'user', content: [{ type: 'text', text: prompt }, ...images] }];
  const post = (modalities: string[]): Promise<ChatWithImages> =>
    postJson(exchange, `${exchange.base}/chat/completions`, { model, messages, modalities });
  const reply = await post(['image', 'text']).catch((error) =>
    error instanceof ServerFailure && /modalit/i.test(error.body) ? post(['image']) : Promise.reject(error),
  );
  const message = reply.choices?.[0]?.message;
  if (!message) throw new ServerFailure(reply);
  return {
    files: (message.images ?? []).map(({ image_url }) => image_url.url),
    text: message.content ?? undefined,
    usage: reply.usage && { inputTokens: reply.usage.prompt_tokens, outputTokens: reply.usage.completion_tokens },
  };
}

/** Most servers take JSON at `/videos`, some only a form, and xAI has another path. A refused try starts no job. */
async function startVideo(exchange: Exchange, { model, prompt, pictures: [picture] }: Order): Promise<VideoJob> {
  const videos = `${exchange.base}/videos`;
  const url = picture && addressOf(picture);
  try {
    return await postJson(exchange, videos, { model, prompt, input_reference: url && { image_url: url } });
  } catch (error) {
    const status = error instanceof ServerFailure ? error.status : undefined;
    if (status === 404 || status === 405) {
      return postJson<VideoJob>(exchange, `${videos}/generations`, { model, prompt, image: url && { url } }).catch(
        (second) => Promise.reject(second instanceof ServerFailure && second.status === 404 ? error : second),
      );
    }
    if (status !== 415 && !isRefusal(error, /multipart|form.?data|field required/i)) throw error;
    const body = new FormData();
    body.set('model', model);
    body.set('prompt', prompt);
    if (url) body.set('input_reference[image_url]', url);
    return (await (await exchange.fetch(videos, { method: 'POST', body })).json()) as VideoJob;
  }
}

async function makeVideo(exchange: Exchange, order: Order): Promise<Made> {
  const filesOf = ({ video, video_url, data }: VideoJob): string[] => [video?.url || video_url || filesIn(data)].flat();
  const started = await startVideo(exchange, order);
  const id = asWords(started.id ?? started.request_id) || undefined;
  if (id === undefined && filesOf(started).length === 0) throw new ServerFailure(started);
  const address = `${exchange.base}/videos/${encodeURIComponent(id ?? '')}`;
  const hasFailed = ({ status = '', error }: VideoJob): boolean => FAILED.test(status) || Boolean(error);
  const job = await awaitJob(exchange, address, started, (now) => {
    if (typeof now.progress === 'number') order.onProgress(Math.min(Math.max(now.progress, 0), 100));
    return hasFailed(now) || (now.status ? DONE.test(now.status) : filesOf(now).length > 0);
  });
  if (hasFailed(job)) throw exchange.explain(new ServerFailure(job.error || `The job's status is "${job.status}".`));
  return { files: filesOf(job).length > 0 ? filesOf(job) : [`${address}/content`] };
}

export const make: Maker = (exchange, order) => {
  if (order.kind === 'video') return makeVideo(exchange, order);
  return (new URL(exchange.base).origin === OPENROUTER_ORIGIN ? makeImageInChat : makeImage)(exchange, order);
};
