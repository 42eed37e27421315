// What each procedure, route and tool answers with, by its name in the surface. `output-schemas.js` reads this type.
import type { AnyProcedure, inferProcedureOutput } from '@trpc/server';
import type { ExtractSchema } from 'hono/types';
import type { createApp } from '@/server/api/http/app';
import type { boardTools } from '@/server/api/mcp/board-tools';
import type { coordinatorTools } from '@/server/api/mcp/coordinator-tools';
import type { outsideTools } from '@/server/api/mcp/outside-tools';
import type { runTools } from '@/server/api/mcp/run-tools';
import type { sessionTools } from '@/server/api/mcp/session-tools';
import type { Tool } from '@/server/api/mcp/tool';
import type { AppRouter } from '@/server/api/trpc/router';

type Entry = { name: string; output: unknown };

type Frames<Output> = Output extends AsyncIterable<infer Frame> ? Frame : Output;

type Procedures<Group, Prefix extends string = ''> = {
  [Key in keyof Group & string]: Group[Key] extends AnyProcedure
    ? { name: `procedure ${Prefix}${Key}`; output: Frames<inferProcedureOutput<Group[Key]>> }
    : Procedures<Group[Key], `${Prefix}${Key}.`>;
}[keyof Group & string];

type JsonBody<Reply> = Reply extends { outputFormat: 'json'; output: infer Body } ? Body : never;

type Methods<Path extends string, Replies> = {
  [Key in keyof Replies & string]: Key extends `$${infer Method}`
    ? { name: `route ${Uppercase<Method>} ${Path}`; output: JsonBody<Replies[Key]> }
    : never;
}[keyof Replies & string];

type Routes<Schema> = { [Path in keyof Schema & string]: Methods<Path, Schema[Path]> }[keyof Schema & string];

type Tools<Caller extends string, Listed> =
  Listed extends Tool<infer Name, infer Output> ? { name: `${Caller} tool ${Name}`; output: Output } : never;

type Entries =
  | Procedures<AppRouter['_def']['record']>
  | Routes<ExtractSchema<ReturnType<typeof createApp>>>
  | Tools<'operator', ReturnType<typeof runTools | typeof boardTools | typeof outsideTools>[number]>
  | Tools<'session' | 'node', ReturnType<typeof sessionTools>[number]>
  | Tools<'coordinator', ReturnType<typeof coordinatorTools>[number]>;

type ByName<All extends Entry> = { [One in All as One['name']]: One['output'] };

export type Outputs = ByName<Entries>;
