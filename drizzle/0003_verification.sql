CREATE TABLE "baselines" (
	"id" text PRIMARY KEY NOT NULL,
	"project_id" text NOT NULL,
	"run" jsonb NOT NULL,
	"results" jsonb,
	"output" text NOT NULL,
	"created_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "checked_turns" (
	"project_id" text NOT NULL,
	"task_id" text NOT NULL,
	"session_id" text NOT NULL,
	"position" integer NOT NULL,
	"tree" text NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	CONSTRAINT "checked_turns_session_id_position_pk" PRIMARY KEY("session_id","position")
);
--> statement-breakpoint
ALTER TABLE "checks" ADD COLUMN "hidden_files" jsonb;--> statement-breakpoint
ALTER TABLE "repositories" ADD COLUMN "test_paths" jsonb DEFAULT '["*[._-]{test,tests,spec}.*","test{,s,_*,-*}.*","*{Test,Tests,Spec}.{java,kt,cs,scala,swift,php}","**/{test,tests,spec,__tests__,e2e}/**","**/{__mocks__,test{,-,_}{util,helper}{,s}}/**","conftest.py","setupTests.*",".env.test*","**/{testdata,fixtures,__fixtures__,__snapshots__}/**","*.golden"]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "repositories" ADD COLUMN "checks_in" text DEFAULT 'workspace' NOT NULL;--> statement-breakpoint
ALTER TABLE "baselines" ADD CONSTRAINT "baselines_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "checked_turns" ADD CONSTRAINT "checked_turns_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "checked_turns" ADD CONSTRAINT "checked_turns_task_id_tasks_id_fk" FOREIGN KEY ("task_id") REFERENCES "public"."tasks"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "checked_turns" ADD CONSTRAINT "checked_turns_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "checked_turns_task_id_index" ON "checked_turns" USING btree ("task_id");