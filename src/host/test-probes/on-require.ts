import Module from 'node:module';

type Load = (request: string, ...rest: unknown[]) => unknown;

/** Shows `replace` what each `require` of this process yields, and hands on what it returns. */
export function onRequire(replace: (request: string, exported: unknown) => unknown) {
  const loader = Module as unknown as { _load: Load };
  const load = loader._load;
  loader._load = function (request, ...rest) {
    return replace(request, load.call(this, request, ...rest));
  };
}
