import type { Logger } from 'pino';
import { type Clock, systemClock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import type { AgentActor } from '@/domain/access';
import { workflowTemplates } from '@/domain/workflow-templates';
import type { ContainerSetup } from '@/host/containers/containers';
import { createServerHost } from '@/host/server-host';
import { AgentAccounts } from './agents/agent-accounts';
import { AgentSetup } from './agents/agent-setup';
import { Agents, addShippedAgents } from './agents/agents';
import { Programs } from './agents/programs';
import { CallQueue } from './api/call-queue';
import { sweepUnusedUploads } from './attachments/unused-uploads';
import { Branches } from './branches/branches';
import { CapacityQueries } from './capacity/capacity-queries';
import { QueuePublisher } from './capacity/queue-publisher';
import { Slots } from './capacity/slots';
import { CommentCommands } from './comments/comment-commands';
import { attemptsOfTask } from './control/attempt-view';
import { createControl } from './control/control';
import type { DataFolder } from './data-folder';
import { ConnectionTurns } from './db/connection-turns';
import type { Db } from './db/database';
import { Demo } from './demo/demo';
import { Feedback } from './feedback/feedback';
import { ForgeCommands } from './forges/forge-commands';
import { ForgePoller } from './forges/forge-poller';
import { Forges } from './forges/forges';
import { createHistoryService } from './history/history-service';
import { processRecordsIn } from './hosts/process-records';
import { InboxQueries } from './inbox/inbox-queries';
import { Intake } from './intake/intake';
import { EventLog } from './live/event-log';
import { Presence } from './notify/presence';
import { Push } from './notify/push';
import { TaskNotifier } from './notify/task-notifier';
import { Importer } from './observed/importer';
import { ObservedCommands } from './observed/observed-commands';
import { OutsideRecords } from './observed/outside-records';
import { reactForLogs } from './observed/reactions';
import { PreviewOrigins } from './previews/preview-origins';
import { PreviewService } from './previews/preview-service';
import { AgentRecords } from './proof/agent-records';
import { AgentTasks } from './proof/agent-tasks';
import { AttentionQueries } from './proof/attention';
import { deriveAxes } from './proof/axes';
import { Baselines } from './proof/four-runs/baselines';
import { RaceRuns } from './proof/four-runs/race-runs';
import { ProofCommands } from './proof/proof-commands';
import { Prover } from './proof/prover';
import { Receipts } from './proof/receipts';
import { PullRequestCommands } from './pull-requests/pull-request-commands';
import { PullRequests } from './pull-requests/pull-requests';
import { RaceAdvancer } from './races/race-advancer';
import { RaceCommands } from './races/race-commands';
import { readRace } from './races/race-view';
import { reactToRaces } from './races/reactions';
import { RepositoryCommands } from './repositories/repository-commands';
import { forgetLeavers } from './reviews/leavers';
import { ReviewCommands } from './reviews/review-commands';
import { RunnerCommands } from './runners/runner-commands';
import { RunnerGate } from './runners/runner-gate';
import { RunnerQueries } from './runners/runner-queries';
import { Coordinator } from './runs/coordinator';
import { RunCommands } from './runs/run-commands';
import type { RunLimits } from './runs/run-limits';
import { RunQueries } from './runs/run-queries';
import { reactToRuns } from './runs/run-reactions';
import { ScheduleCommands } from './runs/schedule-commands';
import { Scheduler } from './runs/scheduler';
import { StoredSandboxPolicy } from './sandbox/host-requests';
import { SandboxCommands } from './sandbox/sandbox-commands';
import { SearchIndexer } from './search/search-indexer';
import { SearchQueries } from './search/search-queries';
import { AgentCommands } from './sessions/agent-commands';
import { ChatCommands } from './sessions/chat-commands';
import { ChatQueries } from './sessions/chat-queries';
import { Runtimes } from './sessions/runtimes';
import { reactToTasks } from './sessions/task-reactions';
import { trackPeople } from './tasks/activity';
import { AutoArchive } from './tasks/auto-archive';
import { followOn } from './tasks/follow-ons';
import { TaskCommands } from './tasks/task-commands';
import { TaskQueries } from './tasks/task-queries';
import { AccountLinks } from './team/account-links';
import { Accounts } from './team/accounts';
import { Authenticator } from './team/authenticator';
import { Devices } from './team/devices';
import { Invitations } from './team/invitations';
import { Members } from './team/members';
import { type Address, reachableOrigins } from './team/origins';
import { ProjectCommands } from './team/project-commands';
import { Tokens } from './team/tokens';
import { UsageReports } from './usage/usage-reports';
import { LimitCommands } from './usage-limits/limit-commands';
import { LimitTimer } from './usage-limits/limit-timer';
import { reactToLimits } from './usage-limits/reactions';
import { WorkflowSync } from './workflow-files/sync/workflow-sync';
import { WorkflowFiles } from './workflow-files/workflow-files';
import { WorkflowCommands } from './workflows/workflow-commands';
import { addWorkflow } from './workflows/workflow-writes';
import { createChangeReviewService } from './workspaces/change-review-service';
import { CheckoutBuilder } from './workspaces/checkout-builder';
import { Cleanup } from './workspaces/cleanup';
import { Deliveries } from './workspaces/deliveries';
import { DiskFreeing } from './workspaces/disk-freeing';
import { DiskQueries } from './workspaces/disk-use';
import { Fetcher } from './workspaces/fetcher';
import { LostRunners } from './workspaces/lost-runners';
import { Snapshots } from './workspaces/snapshots';
import { WorkspaceActivity } from './workspaces/workspace-activity';
import { createWorkspaceService } from './workspaces/workspace-service';
import { Workspaces } from './workspaces/workspaces';

interface ServicesOptions {
  db: Db;
  isEmbedded: boolean;
  folder: DataFolder;
  clock: Clock;
  logger: Logger;
  env: Environment;
  address: Address;
  previewUrl?: URL;
  idleMs: number;
  runLimits: RunLimits;
  /** Left out, these follow from the host's cores and memory. */
  maxAgents?: number;
  maxJobs?: number;
  containers?: ContainerSetup;
}

export type Services = ReturnType<typeof createServices>;

/** The concepts, wired together. Every entry point calls these. */
export function createServices(options: ServicesOptions) {
  const { db, isEmbedded, folder, clock, logger, env, address, idleMs, runLimits, maxAgents, maxJobs } = options;
  const { url, publicUrl } = address;
  const reach = () => ({ origins: reachableOrigins(address), isPublic: address.publicUrl !== undefined });
  const log = new EventLog(db, clock, new ConnectionTurns(isEmbedded));
  const host = createServerHost({
    dataFolder: folder.root,
    env,
    clock,
    logger,
    idleMs,
    containers: options.containers,
    records: processRecordsIn(db),
    policy: new StoredSandboxPolicy({ log, clock, logger }),
  });
  const runnerGate = new RunnerGate({ log, logger, host });
  const sandbox = new SandboxCommands(log, host, runnerGate.hasOtherMachines);
  const accounts = new Accounts(log, clock);
  const devices = new Devices(log, clock);
  const authenticator = new Authenticator(log, devices);
  const { previewUrl } = options;
  const previewOrigins = new PreviewOrigins({ log, clock, authenticator, boundHost: address.host, previewUrl });
  const presence = new Presence(db, clock);
  const push = new Push({ db, clock, logger, env, publicUrl });
  const programs = new Programs(folder, env);
  const agents = new Agents(log, programs, runnerGate.hasOtherMachines);
  const activity = new WorkspaceActivity();
  const defaultSlots = host.capacity.defaultSlots();
  const slots = new Slots(
    db,
    { agents: maxAgents ?? defaultSlots.agents, jobs: maxJobs ?? defaultSlots.jobs },
    options.containers?.engine === 'kubernetes',
  );
  const basics = { db, log, clock, logger, host, activity, slots, env, idleMs, root: folder.workspaces };
  const forges = new Forges({ ...basics, folder });
  const fetcher = new Fetcher({ ...basics, forges });
  const remote = { ...basics, folder, publicUrl, forges, fetcher };
  const builder = new CheckoutBuilder(remote);
  const workspaces = new Workspaces({ ...basics, builder });
  const snapshots = new Snapshots(log, host, workspaces, activity, clock);
  const cleanup = new Cleanup({ ...basics, workspaces });
  const agentSetup = new AgentSetup({ ...basics, agents, programs });
  const agentAccounts = new AgentAccounts({ ...basics, agents, agentSetup, programs });
  const runtimes = new Runtimes({ ...basics, agents, workspaces, snapshots, url });
  const taskCommands = new TaskCommands(log, { ...remote, workspaces, cleanup });

  const searchIndexer = new SearchIndexer(basics);
  const chatCommands = new ChatCommands(log, runtimes, workspaces);
  const proving = { ...basics, fetcher, workspaces, baselines: new Baselines(basics), raceRuns: new RaceRuns(db) };
  const prover = new Prover(proving);
  const running = { ...proving, runLimits, deliveries: folder.deliveries };
  const deliveries = new Deliveries({ ...remote, workspaces, snapshots, guardMerge: prover.guardMerge.bind(prover) });
  const receipts = new Receipts({
    log,
    host,
    prover,
    dataFolder: folder.root,
    readAttempts: attemptsOfTask(clock),
    readRace,
  });
  const delivering = { ...remote, workspaces, snapshots, deliveries, prover, receipts };
  const branches = new Branches(delivering);
  const feedback = new Feedback(delivering);
  const repositoryCommands = new RepositoryCommands(remote);
  const intake = new Intake({ ...delivering, branches, repositoryCommands });
  const pullRequests = new PullRequests({ ...delivering, branches, feedback });
  const forgePoller = new ForgePoller(remote, [
    (repository) => pullRequests.poll(repository),
    (repository) => feedback.poll(repository),
    (repository) => intake.poll(repository),
  ]);

  reactToRuns(log, running);
  reactToRaces(log, folder.workspaces);
  reactToTasks(log);
  reactToLimits(log, agents);
  followOn(log);
  trackPeople(log);
  forgetLeavers(log);
  deriveAxes(log);
  reactForLogs(log);
  log.during('project_created', async ({ projectId }, tx) => {
    await addWorkflow(tx, projectId, workflowTemplates.standard);
    await addShippedAgents(tx.db, projectId);
  });

  return {
    db,
    log,
    logger,
    host,
    sandbox,
    slots,
    accounts,
    agents,
    workspaces,
    snapshots,
    cleanup,
    runtimes,
    taskCommands,
    devices,
    presence,
    push,
    // It paces requests and decides nothing, so it goes by real time.
    calls: new CallQueue(systemClock),
    authenticator,
    previewOrigins,
    previews: new PreviewService({ ...basics, workspaces, origins: previewOrigins }),
    accountLinks: new AccountLinks(log, accounts, reach),
    invitations: new Invitations(log, clock, reach),
    members: new Members(log),
    projects: new ProjectCommands(log, () => sandbox.requireAvailable()),
    taskNotifier: new TaskNotifier({ log, clock, logger, presence, push }),
    agentAccounts,
    agentSetup,
    workspace: createWorkspaceService(log, host, workspaces, snapshots, deliveries),
    changeReview: createChangeReviewService({ log, host, clock, workspaces, snapshots }),
    workflows: new WorkflowCommands(log),
    autoArchive: new AutoArchive({ ...basics, cleanup }),
    uploadSweeps: sweepUnusedUploads(basics),
    capacityQueries: new CapacityQueries(db, slots),
    runners: new RunnerQueries(basics),
    runnerCommands: new RunnerCommands(log),
    runnerGate,
    lostRunners: new LostRunners({ ...basics, workspaces, cleanup }),
    queuePublisher: new QueuePublisher(basics),
    diskQueries: new DiskQueries(basics),
    diskFreeing: new DiskFreeing({ ...basics, workspaces }),
    agentCommands: new AgentCommands(log),
    workflowFiles: new WorkflowFiles(log),
    workflowSync: new WorkflowSync(log, host.repositories, clock, logger),
    taskQueries: new TaskQueries(log, clock),
    chatCommands,
    limitCommands: new LimitCommands(log, agents),
    limitTimer: new LimitTimer(basics),
    prover,
    proofCommands: new ProofCommands(log, host, chatCommands),
    receipts,
    raceAdvancer: new RaceAdvancer(proving),
    races: new RaceCommands({ ...basics, workspaces, cleanup }),
    forges,
    forgeCommands: new ForgeCommands({ ...remote, forgePoller, url }),
    forgePoller,
    fetcher,
    repositoryCommands,
    branches,
    pullRequests,
    pullRequestCommands: new PullRequestCommands({ ...delivering, pullRequests }),
    feedback,
    intake,
    comments: new CommentCommands({ ...basics, workspaces }),
    reviews: new ReviewCommands(basics),
    attention: new AttentionQueries(log),
    inbox: new InboxQueries(log.db),
    agentTasks: new AgentTasks(basics),
    agentRecords: new AgentRecords(log, host, workspaces),
    control: createControl({ ...basics, workspaces, runtimes, programs, url, dataFolder: folder.root }),
    ciTokens: new Tokens(log, clock, 'ci'),
    personalTokens: new Tokens(log, clock, 'personal'),
    dataDir: folder.root,
    clock,
    scheduler: new Scheduler(running),
    schedules: new ScheduleCommands(running),
    runCommands: new RunCommands(running),
    runQueries: new RunQueries(db, runLimits),
    coordinator: (agent: AgentActor, runId: string) => new Coordinator(running, agent, runId),
    history: createHistoryService({ ...basics, workspaces, snapshots }),
    chatQueries: new ChatQueries(log),
    searchIndexer,
    search: new SearchQueries(db, searchIndexer),
    importer: new Importer({ ...basics, dataDir: folder.root }),
    observed: new ObservedCommands(log, host),
    outsideRecords: new OutsideRecords(log),
    usageReports: new UsageReports(db),
    demo: new Demo(folder.demo, host, taskCommands),
  };
}
