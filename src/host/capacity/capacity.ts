export type HostCapacity = Record<string, never>;
