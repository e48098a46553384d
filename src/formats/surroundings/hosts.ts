import { unique } from '../../base/values';

/** A name or an address, perhaps with `*.` before it and a port after it. */
export const HOST = /^(localhost|(\*\.)?[\w-]+(\.[\w-]+)+)(:\d+)?$/;

/** The hosts of the web addresses in a text. */
export function hostsIn(text: string): string[] {
  const found = text.matchAll(/\bhttps?:\/\/(?:[^\s/@]*@)?([\w.-]+(?::\d+)?)/gi);
  return unique([...found].map(([, host = '']) => host.toLowerCase()));
}

/** A listed host with no port stands for all its ports. */
export function isListedHost(host: string, listed: readonly string[]): boolean {
  const names = [host, host.replace(/:\d+$/, '')];
  return listed
    .map((one) => one.toLowerCase())
    .some((one) =>
      names.some((name) => (one.startsWith('*.') ? name.endsWith(one.slice(1)) : name === one)),
    );
}

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3})(:|$)/.test(host);
