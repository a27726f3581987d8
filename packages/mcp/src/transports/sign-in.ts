import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { CodalusError, type McpServerEntry } from '@codalus/protocol';
import type { Network } from '@codalus/system';
import { auth, extractWWWAuthenticateParams, type OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import type { OAuthClientInformationMixed } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Address } from '../config/launch.ts';
import { checkNamedAddress, fetchFor } from './remote.ts';
import type { TokenStore } from './tokens.ts';

interface SignInOptions {
  entry: McpServerEntry;
  address: Address;
  network: Network;
  store: TokenStore;
  signal: AbortSignal;
  /** Gets the page on which the user signs in. */
  open(address: string): void;
}

interface Callback {
  address: string;
  state: string;
  code(): Promise<string>;
  close(): void;
}

/** Listens on loopback for the browser's return. Only a request that carries the state counts. */
async function listenForCode(port: number, signal: AbortSignal): Promise<Callback> {
  const state = randomUUID();
  const server = createServer((request, response) => {
    const query = new URLSearchParams(request.url?.split('?')[1]);
    const isOurs = query.get('state') === state;
    response.writeHead(isOurs ? 200 : 404, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
    response.end(isOurs ? 'You can close this page and go back to Codalus.' : 'Not found.');
    if (isOurs) server.emit('returned', query);
  });
  const returned = once(server, 'returned', { signal }) as Promise<[URLSearchParams]>;
  returned.catch(() => {});
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    state,
    async code() {
      const [query] = await returned;
      const code = query.get('code');
      if (code) return code;
      throw new CodalusError(
        'refused',
        `The sign-in was refused: ${query.get('error_description') ?? query.get('error')}`,
      );
    },
    close: () => server.close().closeAllConnections(),
  };
}

/** A server says where and for what to sign in when it turns a request down. */
async function challengeOf(
  url: URL,
  isSse: boolean,
  fetchFn: FetchLike,
): Promise<{ resourceMetadataUrl?: URL; scope?: string }> {
  const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  const ping = { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }) };
  const response = await fetchFn(url, isSse ? { headers } : { headers, ...ping });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

/** The authorisation code flow with PKCE. Returns the credential store's warning, if it has one. */
export async function signIn({
  entry,
  address,
  network,
  store,
  signal,
  open,
}: SignInOptions): Promise<string | undefined> {
  const { clientId, scope, callbackPort = 0 } = entry.oauth ?? {};
  const send = fetchFor(address, network);
  const fetchFn: FetchLike = (target, request) => send(target, { ...request, signal });
  const challenge = await challengeOf(address.url, entry.type === 'sse', fetchFn);
  const callback = await listenForCode(callbackPort, signal);
  // The callback's port differs each time, so each sign-in registers anew.
  let client: OAuthClientInformationMixed | undefined = clientId ? { client_id: clientId } : undefined;
  let verifier = '';
  let warning: string | undefined;

  const provider: OAuthClientProvider = {
    redirectUrl: callback.address,
    clientMetadata: {
      client_name: 'Codalus',
      redirect_uris: [callback.address],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => callback.state,
    clientInformation: () => client,
    saveClientInformation(information) {
      client = information;
    },
    codeVerifier: () => verifier,
    saveCodeVerifier(value) {
      verifier = value;
    },
    tokens: () => undefined,
    async saveTokens(tokens) {
      if (client) warning = await store.save(client, tokens);
    },
    redirectToAuthorization(page) {
      checkNamedAddress(address.url, page);
      open(page.href);
    },
  };

  try {
    const request = { ...challenge, scope: scope ?? challenge.scope, serverUrl: address.url, fetchFn };
    await auth(provider, request);
    await auth(provider, { ...request, authorizationCode: await callback.code() });
    return warning;
  } finally {
    callback.close();
  }
}
