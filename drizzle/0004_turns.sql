CREATE TABLE "search_entries" (
	"message_id" text PRIMARY KEY NOT NULL,
	"project_id" text NOT NULL,
	"said_at" bigint NOT NULL,
	"position" integer NOT NULL,
	"text_bytes" integer NOT NULL,
	"keys" integer[] NOT NULL
);
--> statement-breakpoint
CREATE TABLE "message_pieces" (
	"project_id" text NOT NULL,
	"session_id" text NOT NULL,
	"message_id" text NOT NULL,
	"start" integer NOT NULL,
	"text" text NOT NULL,
	CONSTRAINT "message_pieces_session_id_message_id_start_pk" PRIMARY KEY("session_id","message_id","start")
);
--> statement-breakpoint
CREATE TABLE "usage_limits" (
	"project_id" text NOT NULL,
	"account" text NOT NULL,
	"since" timestamp with time zone NOT NULL,
	"met_at" timestamp with time zone NOT NULL,
	"resets_at" timestamp with time zone,
	"retry_at" timestamp with time zone NOT NULL,
	CONSTRAINT "usage_limits_project_id_account_pk" PRIMARY KEY("project_id","account")
);
--> statement-breakpoint
ALTER TABLE "files" ALTER COLUMN "session_id" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "agents" ADD COLUMN "options" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "agents" ADD COLUMN "controls" jsonb;--> statement-breakpoint
ALTER TABLE "agents" ADD COLUMN "fallback_agent_id" text;--> statement-breakpoint
ALTER TABLE "files" ADD COLUMN "task_id" text;--> statement-breakpoint
ALTER TABLE "files" ADD COLUMN "unused_since" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "queued_messages" ADD COLUMN "plan_first" boolean;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "turn_ending" text;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "queue_waits" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "works_after_turn" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "has_background_work" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "indexed_position" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "options" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "plan_first" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "account" jsonb;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "limit_wait" jsonb;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "limit_retry" jsonb;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "origin" jsonb;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "replaced_by" jsonb;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "rewind_due" text;--> statement-breakpoint
ALTER TABLE "tasks" ADD COLUMN "opening" jsonb;--> statement-breakpoint
ALTER TABLE "snapshots" ADD COLUMN "session_id" text;--> statement-breakpoint
ALTER TABLE "snapshots" ADD COLUMN "turn_position" integer;--> statement-breakpoint
ALTER TABLE "search_entries" ADD CONSTRAINT "search_entries_message_id_messages_id_fk" FOREIGN KEY ("message_id") REFERENCES "public"."messages"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "search_entries" ADD CONSTRAINT "search_entries_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "message_pieces" ADD CONSTRAINT "message_pieces_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "message_pieces" ADD CONSTRAINT "message_pieces_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "usage_limits" ADD CONSTRAINT "usage_limits_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "search_entries_keys_index" ON "search_entries" USING gin ("keys");--> statement-breakpoint
CREATE INDEX "search_entries_project_id_said_at_index" ON "search_entries" USING btree ("project_id","said_at");--> statement-breakpoint
ALTER TABLE "files" ADD CONSTRAINT "files_task_id_tasks_id_fk" FOREIGN KEY ("task_id") REFERENCES "public"."tasks"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "files_task_id_index" ON "files" USING btree ("task_id");--> statement-breakpoint
CREATE INDEX "files_unused_index" ON "files" USING btree ("unused_since") WHERE "files"."unused_since" is not null;--> statement-breakpoint
CREATE INDEX "sessions_unindexed_index" ON "sessions" USING btree ("id") WHERE "sessions"."indexed_position" < "sessions"."last_position";--> statement-breakpoint
CREATE INDEX "sessions_limit_wait_index" ON "sessions" USING btree ("ordinal") WHERE "sessions"."limit_wait" is not null;--> statement-breakpoint
CREATE INDEX "snapshots_session_id_turn_position_index" ON "snapshots" USING btree ("session_id","turn_position");