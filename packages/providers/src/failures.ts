import { CodalusError, codeOf, messageOf, type ProviderErrorCode } from '@codalus/protocol';
import type { Reply } from '@codalus/system';

export function providerError(code: ProviderErrorCode, message: string): CodalusError {
  return new CodalusError(code, message);
}

const LONGEST_QUOTE = 400;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The sentence in an error body, whichever of the usual shapes it has. */
function wordsOf(body: unknown): string {
  if (Array.isArray(body)) return wordsOf(body[0]);
  if (typeof body === 'object' && body !== null) {
    const { error, message, detail, msg } = body as Record<string, unknown>;
    const inner = [typeof error === 'object' && error, message, error, detail, msg].find(Boolean);
    return inner ? wordsOf(inner) : JSON.stringify(body);
  }
  const text = String(body ?? '').trim();
  if (!text.startsWith('<')) return text;
  const title = /<title[^>]{0,100}>([^<]{1,200})/i.exec(text)?.[1]?.trim();
  return title ? `a web page titled "${title}"` : 'a web page';
}

/** What a server said went wrong: in a reply with an error status, or in mid-stream with none. */
export class ServerFailure extends Error {
  readonly status: number | undefined;
  readonly retryAfter: string | null;
  /** The whole body, where codes and the names of parameters are. */
  readonly body: string;

  constructor(body: unknown, response?: Pick<Reply, 'status' | 'headers'>) {
    super(wordsOf(typeof body === 'string' ? parsed(body) : body).replace(/\s+/g, ' '));
    this.status = response?.status;
    this.retryAfter = response?.headers.get('retry-after') ?? null;
    this.body = typeof body === 'string' ? body : JSON.stringify(body);
  }
}

/** A request that is not valid as it stands, and that a changed one may get past. */
export function isRefusal(error: unknown, about: RegExp): error is ServerFailure {
  return error instanceof ServerFailure && [400, 422].includes(error.status ?? 0) && about.test(error.body);
}

export interface Circumstances {
  label: string;
  /** The address of the request that failed. */
  address: URL;
  key?: string;
  model?: string;
  offeredTools?: boolean;
  sentPictures?: boolean;
}

function wrongAddress({ address }: Circumstances, said: string): CodalusError {
  const hint =
    /\/v1(beta)?\//.test(address.pathname) || address.pathname.includes('/api/') ? '' : ' It usually ends in /v1.';
  const shown = address.origin + address.pathname;
  return providerError('bad-address', `There is no model API at ${shown}. Check the address.${hint}${said}`);
}

export function noPictures(model: string | undefined, said = ''): CodalusError {
  return providerError('no-pictures', `${model} doesn't take pictures. Choose another model, or ask without.${said}`);
}

function explainServer(failure: ServerFailure, circumstances: Circumstances): CodalusError {
  const { label, address, key, model, offeredTools, sentPictures } = circumstances;
  const { status, body } = failure;
  const words = (key ? failure.message.replaceAll(key, '[redacted]') : failure.message).slice(0, LONGEST_QUOTE);
  const said = words && ` The server said: ${words}`;
  const isPage = body.trimStart().startsWith('<');
  // Another API's list of models speaks of their context too.
  const isModelList = status === 200 && !model;
  const mentions = (pattern: RegExp): boolean => !isPage && pattern.test(body);

  if (status === 401 || ([400, 403].includes(status ?? 0) && mentions(/api.?key|authenticat/i))) {
    return key
      ? providerError('bad-key', `${address.host} did not accept the key.${said}`)
      : providerError('no-key', `${address.host} needs a key, and none is stored for it.`);
  }
  if (status === 402 || mentions(/insufficient.(quota|balance|credit)|credit balance|billing_/i)) {
    return providerError('no-credit', `Your account at ${address.host} has no credit left.${said}`);
  }
  if (status === 429 || mentions(/rate_limit|RESOURCE_EXHAUSTED/)) {
    return providerError('rate-limited', `${address.host} is limiting your requests. Try again shortly.${said}`);
  }
  if (
    status === 413 ||
    (!isModelList &&
      mentions(/context.(length|window|size)|token count.{0,40}exceeds|(prompt|input) is too long|too many tokens/i))
  ) {
    const advice = 'Attach less, or start a new chat.';
    return providerError('too-long', `The request is too long for ${model ?? 'the model'}. ${advice}${said}`);
  }
  if (sentPictures && mentions(/support[^.]{0,40}\b(image|vision)|\b(image|vision)[^.]{0,40}support|multimodal/i)) {
    return noPictures(model, said);
  }
  if (offeredTools && mentions(/support[^.]{0,30}\btool|\btools?\b[^.]{0,30}support|tool.choice|--jinja/i)) {
    return providerError('no-tools', `${model} doesn't take tools. Choose another model for agent mode.${said}`);
  }
  if (model && (status === 404 ? mentions(/\bmodels?\b/i) : mentions(/model_not_found|invalid model/i))) {
    return providerError('no-model', `${label} has no model named "${model}" that can chat.${said}`);
  }
  if (status === 404 || status === 405 || (status === 200 && (isPage || mentions(/endpoint/i)))) {
    return wrongAddress(circumstances, said);
  }
  if ([502, 503, 504, 529].includes(status ?? 0) || mentions(/overloaded/i)) {
    return providerError('overloaded', `${address.host} is overloaded or down. Try again shortly.${said}`);
  }
  const withStatus = status && status >= 300 ? ` (status ${status})` : '';
  return providerError('refused', `${address.host} could not answer${withStatus}.${said}`);
}

/** Fetch hides the reason for a failure under a chain of causes. */
function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : (error as Error | undefined)?.cause;
  return inner ? rootCause(inner) : error;
}

/** Node gives a network failure a code; Chromium, on the desktop, only a message. */
function signOf(cause: unknown): string {
  return `${codeOf(cause)} ${messageOf(cause)}`;
}

export function connectionFailure(error: unknown, { label, address }: Circumstances): CodalusError {
  if (error instanceof CodalusError) {
    return error.code === 'redirected' ? providerError('bad-address', `${error.message} Check the address.`) : error;
  }
  const cause = rootCause(error);
  const sign = signOf(cause);
  let why = `${messageOf(cause).trim()}.`;
  if (/REFUSED/.test(sign)) why = 'nothing is listening there. Is the server running?';
  else if (/ENOTFOUND|EAI_AGAIN|NAME_NOT_RESOLVED/.test(sign)) why = 'its name was not found. Are you online?';
  else if (/CERT|VERIFY/.test(sign)) why = `its certificate is not trusted (${messageOf(cause)}).`;
  else if (/WRONG_VERSION_NUMBER|SSL_PROTOCOL/.test(sign)) why = "it doesn't speak HTTPS. Try http:// instead.";
  return providerError('unreachable', `Can't reach ${label} at ${address.origin}: ${why}`);
}

export function cutOff(): CodalusError {
  return providerError('cut-off', 'The connection ended before the answer did.');
}

/** Any failure of a request, in words for the user. */
export function explain(error: unknown, circumstances: Circumstances): CodalusError {
  if (error instanceof CodalusError) return error;
  if (error instanceof ServerFailure) return explainServer(error, circumstances);
  if (/^(UND_ERR_|E[A-Z]+ )|net::/.test(signOf(rootCause(error)))) return cutOff();
  const { origin, pathname } = circumstances.address;
  return providerError(
    'bad-address',
    `${origin}${pathname} answered in a form that isn't the ${circumstances.label} API's.`,
  );
}
