import { monitorEventLoopDelay, performance } from 'node:perf_hooks';
import { Counter, Gauge, type Registry } from 'prom-client';

const SAMPLE_MS = 20;
const WINDOW_MS = 60_000;

// Sampling begins when this file is loaded, at the first scrape. It keeps no process alive.
const delays = monitorEventLoopDelay({ resolution: SAMPLE_MS });
delays.enable();
let windowStart = performance.now();

/** A sample is the time between two ticks of a timer, in nanoseconds. */
const lagSeconds = (sample: number) => Math.max(0, sample / 1e6 - SAMPLE_MS) / 1000;

/** Not reset at every scrape, since each project has a scraper of its own. */
function readLag() {
  const lag = { p99: lagSeconds(delays.percentile(99)), max: lagSeconds(delays.max) };
  if (performance.now() - windowStart >= WINDOW_MS) {
    delays.reset();
    windowStart = performance.now();
  }
  return lag;
}

/** Under the names that other Node programs use. prom-client's own set watches every garbage collection for good. */
export function addProcessMetrics(registry: Registry) {
  const registers = [registry];
  const gauge = (name: string, help: string, value: number) => new Gauge({ name, help, registers }).set(value);
  const { rss, heapUsed } = process.memoryUsage();
  const { user, system } = process.cpuUsage();
  const lag = readLag();

  gauge('process_start_time_seconds', 'When the server started.', Math.round(performance.timeOrigin / 1000));
  gauge('process_resident_memory_bytes', 'Memory in use, with the embedded database.', rss);
  gauge('nodejs_heap_size_used_bytes', 'The JavaScript heap in use.', heapUsed);
  gauge('nodejs_eventloop_lag_p99_seconds', 'The 99th percentile of recent event loop lag.', lag.p99);
  gauge('nodejs_eventloop_lag_max_seconds', 'The longest recent event loop lag.', lag.max);
  const cpu = new Counter({ name: 'process_cpu_seconds_total', help: 'CPU time of the server itself.', registers });
  cpu.inc((user + system) / 1e6);
}
