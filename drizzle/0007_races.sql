CREATE TABLE "entrants" (
	"task_id" text PRIMARY KEY NOT NULL,
	"project_id" text NOT NULL,
	"race_id" text NOT NULL,
	"position" integer NOT NULL,
	"agent_id" text NOT NULL,
	"label" text NOT NULL,
	"facts" jsonb NOT NULL,
	"seen_revision" integer DEFAULT 0 NOT NULL,
	"work" jsonb,
	"stopped" jsonb,
	"silent_since" timestamp with time zone,
	"resumes" integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "examinations" (
	"project_id" text NOT NULL,
	"race_id" text NOT NULL,
	"author_id" text NOT NULL,
	"code_id" text NOT NULL,
	"version" text NOT NULL,
	"counts" jsonb,
	"tests" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"problem" text,
	CONSTRAINT "examinations_race_id_author_id_code_id_pk" PRIMARY KEY("race_id","author_id","code_id")
);
--> statement-breakpoint
CREATE TABLE "race_bases" (
	"project_id" text NOT NULL,
	"race_id" text NOT NULL,
	"repository_id" text NOT NULL,
	"commit" text NOT NULL,
	CONSTRAINT "race_bases_race_id_repository_id_pk" PRIMARY KEY("race_id","repository_id")
);
--> statement-breakpoint
CREATE TABLE "race_runs" (
	"id" text PRIMARY KEY NOT NULL,
	"project_id" text NOT NULL,
	"race_id" text NOT NULL,
	"made" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "races" (
	"task_id" text PRIMARY KEY NOT NULL,
	"project_id" text NOT NULL,
	"pick" text NOT NULL,
	"budget" jsonb NOT NULL,
	"exhausted" text,
	"started_at" timestamp with time zone,
	"decided_at" timestamp with time zone,
	"kept_by" text
);
--> statement-breakpoint
ALTER TABLE "tasks" ADD COLUMN "race" jsonb;--> statement-breakpoint
ALTER TABLE "tasks" ADD COLUMN "entrant_of_id" text;--> statement-breakpoint
ALTER TABLE "entrants" ADD CONSTRAINT "entrants_task_id_tasks_id_fk" FOREIGN KEY ("task_id") REFERENCES "public"."tasks"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "entrants" ADD CONSTRAINT "entrants_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "entrants" ADD CONSTRAINT "entrants_race_id_races_task_id_fk" FOREIGN KEY ("race_id") REFERENCES "public"."races"("task_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "examinations" ADD CONSTRAINT "examinations_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "examinations" ADD CONSTRAINT "examinations_race_id_races_task_id_fk" FOREIGN KEY ("race_id") REFERENCES "public"."races"("task_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "race_bases" ADD CONSTRAINT "race_bases_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "race_bases" ADD CONSTRAINT "race_bases_race_id_races_task_id_fk" FOREIGN KEY ("race_id") REFERENCES "public"."races"("task_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "race_bases" ADD CONSTRAINT "race_bases_repository_id_repositories_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repositories"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "race_runs" ADD CONSTRAINT "race_runs_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "race_runs" ADD CONSTRAINT "race_runs_race_id_races_task_id_fk" FOREIGN KEY ("race_id") REFERENCES "public"."races"("task_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "races" ADD CONSTRAINT "races_task_id_tasks_id_fk" FOREIGN KEY ("task_id") REFERENCES "public"."tasks"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "races" ADD CONSTRAINT "races_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "entrants_race_id_index" ON "entrants" USING btree ("race_id");--> statement-breakpoint
CREATE INDEX "race_runs_race_id_index" ON "race_runs" USING btree ("race_id");--> statement-breakpoint
CREATE INDEX "tasks_entrants_index" ON "tasks" USING btree ("entrant_of_id") WHERE "tasks"."entrant_of_id" is not null;