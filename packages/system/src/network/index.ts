export * from './loopback.ts';
export * from './network.ts';
export * from './reply.ts';
export * from './system-fetch.ts';
