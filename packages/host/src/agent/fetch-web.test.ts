import { once } from 'node:events';
import { createServer } from 'node:http';
import { askingTools } from '@codalus/assistant';
import { createNetwork } from '@codalus/system';
import { startAgent } from '@codalus/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { approvalsPart } from '../parts/approvals.ts';
import { gatePart } from '../parts/gate.ts';
import { toolsPart } from '../parts/tools.ts';

const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const PUBLIC = '93.184.216.34';

/** An agent whose web is made up: nothing here resolves a name or opens a connection. */
async function startWith(pages, addresses = {}, choice = 'allow') {
  const agent = await startAgent();
  const seen = { asked: [], resolved: [], requests: [] };
  const web = {
    async resolve(host) {
      seen.resolved.push(host);
      return addresses[host]?.() ?? [PUBLIC];
    },
    network: {
      async request(url, { pinned }) {
        seen.requests.push(pinned ? `${url.href} at ${pinned}` : url.href);
        const { status = 200, body = '', ...headers } = pages[url.href];
        return new Response(body, { status, headers });
      },
    },
  };
  const [gate, approvals, { builtIn }] = await Promise.all([gatePart, approvalsPart, toolsPart].map(agent.context.use));
  const isFetch = ({ name }) => name === 'fetch_web';
  builtIn[builtIn.findIndex(isFetch)] = askingTools({ gate, approvals, web }).find(isFetch);
  approvals.onChanged((approval) => approval && seen.asked.push(approval.url));
  agent.answerApprovals({ choice });
  return { seen, fetchWeb: (url) => agent.use('fetch_web', { url }) };
}

test('a page comes back as redacted text, once the user has allowed it', async () => {
  const body = `<h1>Guide</h1><script>run()</script><p>Use ${TOKEN} &amp; <a href="/more">go on</a>.</p>`;
  const { fetchWeb, seen } = await startWith({ 'https://docs.example/a': { 'content-type': 'text/html', body } });
  expect((await fetchWeb('https://docs.example/a#top')).text).toBe(
    'Guide\n\nUse [redacted] & go on [https://docs.example/more].',
  );
  await fetchWeb('https://docs.example/a');
  expect(seen.asked).toEqual(['https://docs.example/a', 'https://docs.example/a']);
  expect(seen.requests[0]).toBe('https://docs.example/a');
});

test('a long page reads the same from its own thread', async () => {
  const body = `<script>${' '.repeat(200_000)}</script><p>Use ${TOKEN} &amp; <a href="/more">go on</a>.</p>`;
  const { fetchWeb } = await startWith({ 'https://docs.example/': { 'content-type': 'text/html', body } });
  expect((await fetchWeb('https://docs.example/')).text).toBe('Use [redacted] & go on [https://docs.example/more].');
});

test('when the user rejects it, not even the name is looked up', async () => {
  const { fetchWeb, seen } = await startWith({}, {}, 'reject');
  expect((await fetchWeb('https://docs.example/')).step.status).toBe('rejected');
  expect([seen.resolved, seen.requests]).toEqual([[], []]);
});

test('a URL that is not public, or that holds a secret, is refused without asking', async () => {
  const { fetchWeb, seen } = await startWith({});
  const hosts = [
    'localhost',
    'a.localhost.',
    'intranet',
    '127.1',
    '0x7f000001',
    '10.0.0.1',
    '169.254.0.1',
    '100.64.0.1',
    '[::1]',
    '[::ffff:10.0.0.1]',
    '[fd00::1]',
    '[64:ff9b::a00:1]',
    'me:word@docs.example',
  ];
  const others = [
    'file:///notes.txt',
    'docs.example',
    `https://docs.example/?q=${TOKEN}`,
    `https://docs.example/${TOKEN.replace('g', '%67')}`,
  ];
  for (const url of [...hosts.map((host) => `http://${host}/`), ...others])
    expect((await fetchWeb(url)).step.status, url).toBe('failed');
  expect(seen).toEqual({ asked: [], resolved: [], requests: [] });
});

test('each redirect is checked anew, and another host is asked for', async () => {
  const turning = [[PUBLIC], ['192.168.0.1']];
  const { fetchWeb, seen } = await startWith(
    {
      'https://a.example/': { status: 302, location: '/next' },
      'https://a.example/next': { status: 301, location: 'https://b.example/' },
      'https://b.example/': { body: 'Arrived.' },
      'https://a.example/inward': { status: 302, location: 'http://10.0.0.1/' },
      'https://a.example/round': { status: 302, location: '/round' },
      'https://turning.example/': { status: 302, location: '/again' },
    },
    { 'turning.example': () => turning.shift(), 'mixed.example': () => [PUBLIC, '127.0.0.1'] },
  );
  expect((await fetchWeb('https://a.example/')).text).toBe('Arrived.');
  expect(seen.asked).toEqual(['https://a.example/', 'https://b.example/']);
  seen.requests.length = 0;
  for (const url of ['https://a.example/inward', 'https://turning.example/', 'https://mixed.example/'])
    expect((await fetchWeb(url)).text).toContain('not on the public internet');
  expect(seen.requests).toEqual(['https://a.example/inward', 'https://turning.example/']);
  expect((await fetchWeb('https://a.example/round')).text).toContain('redirects too often');
});

test('a redirect up to https is followed, and one down to http is asked for', async () => {
  const { fetchWeb, seen } = await startWith({
    'http://a.example/up': { status: 301, location: 'https://a.example/' },
    'https://a.example/down': { status: 301, location: 'http://a.example/' },
    'https://a.example/': { body: 'Up.' },
    'http://a.example/': { body: 'Down.' },
  });
  expect((await fetchWeb('http://a.example/up')).text).toBe('Up.');
  expect((await fetchWeb('https://a.example/down')).text).toBe('Down.');
  expect(seen.asked).toEqual(['http://a.example/up', 'https://a.example/down', 'http://a.example/']);
});

test('https is left to the proxy, if there is one, and http goes only to the address that was checked', async () => {
  const page = { 'content-type': 'text/plain; charset=utf8mb4', body: 'Here.' };
  const pages = { 'https://proxied.example/': page, 'http://proxied.example/': page, 'http://a.example/': page };
  const { fetchWeb, seen } = await startWith(pages, { 'proxied.example': () => [] });
  const texts = [];
  for (const url of Object.keys(pages)) texts.push((await fetchWeb(url)).text);
  expect(texts).toEqual(['Here.', 'proxied.example could not be found.', 'Here.']);
  expect(seen.requests).toEqual(['https://proxied.example/', `http://a.example/ at ${PUBLIC}`]);
});

test('an error page and a binary are named, and a long page is cut', async () => {
  const { fetchWeb } = await startWith({
    'https://a.example/gone': { status: 404 },
    'https://a.example/image': { 'content-type': 'image/png' },
    'https://a.example/long': {
      'content-type': 'text/plain; charset=latin1',
      body: Buffer.from('café\n'.repeat(10_000), 'latin1'),
    },
  });
  expect((await fetchWeb('https://a.example/gone')).text).toContain('status 404');
  expect((await fetchWeb('https://a.example/image')).text).toContain('not text (image/png)');
  expect((await fetchWeb('https://a.example/long')).text).toMatch(/café\n+\(Cut: the page has 50000 characters/);
});

test('a pinned request needs consent like any other, passes no proxy, and follows no redirect', async () => {
  const hosts = [];
  const server = createServer((request, response) => {
    hosts.push(request.headers.host);
    response.writeHead(302, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const done = new AbortController();
  onTestFinished(() => void server.close(done.abort()));
  const url = new URL(`http://pinned.invalid:${server.address().port}/`);
  const network = createNetwork(() => Promise.reject(new Error('It went the outward way.')));
  const request = { pinned: ['127.0.0.1'], follow: false, signal: done.signal };
  await expect(network.request(url, request)).rejects.toMatchObject({ code: 'not-allowed' });
  expect((await network.request(url, { ...request, agreed: true })).headers.get('location')).toBe('/elsewhere');
  expect(hosts).toEqual([url.host]);
});
