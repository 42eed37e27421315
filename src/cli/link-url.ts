import type { Command } from 'commander';
import { type IssuedLink, linkUrl } from '@/domain/one-time-link';
import { findServer } from './client';
import { commonOptions } from './command';

/** With no address that other devices reach, the link is for a browser on this machine. */
export async function withUrl<Link extends IssuedLink>(
  command: Command,
  { token, origins, isPublic: _, ...link }: Link,
) {
  return { ...link, url: linkUrl(origins[0] ?? (await findServer(commonOptions(command))).url, token) };
}
