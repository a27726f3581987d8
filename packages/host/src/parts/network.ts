import type { RefusedHost } from '@codalus/protocol';
import { createNetwork, type Network } from '@codalus/system';
import type { HostContext } from '../context.ts';
import { workspacePart } from './workspace.ts';

/** The one policy for what Codalus itself connects to: loopback, and the hosts that the user has agreed to. */
interface Networks {
  for(purpose: RefusedHost['purpose']): Network;
  allows(host: string): boolean;
  lastRefused(): string | undefined;
}

export async function networkPart(context: HostContext): Promise<Networks> {
  const { settings } = await context.use(workspacePart);
  let lastRefused: string | undefined;
  const allows = (host: string): boolean =>
    [...settings.get('network.allowedHosts'), ...(context.allowedHosts ?? [])].some(
      (each) => each.toLowerCase() === host,
    );

  return {
    allows,
    lastRefused: () => lastRefused,
    for(purpose) {
      const network = createNetwork(context.platform.fetch, {
        allows,
        onRefused(host) {
          lastRefused = host;
          context.emit('ai', 'hostRefused', { host, purpose });
        },
      });
      context.onDispose(settings.onChange(network.review));
      context.onDispose(network.dispose);
      return network;
    },
  };
}
