// What the server answers, as `../calls` writes it, and the few types that all views share. This file is not served.

type Child = Node | string | null | undefined | false;
type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
type Tone = "" | "good" | "warn" | "bad";

interface View {
  content: Child[];
  /** Shows what the address asks for. It is called at first, and again whenever the address changes. */
  follow(params: URLSearchParams): unknown;
}

interface Gets {
  overview: Overview;
  source: Loaded;
  agents: Agent[];
  memory: { memory: Memory; history: { until: string; reason: string; content: string }[] };
  "memories/labels": { types: string[]; origins: string[] };
  session: SessionDetail;
  "session/turns": { turns: Turn[]; more: boolean };
  projects: Project[];
  "projects/merge": string | null;
  import: WaitingImport;
  sync: SharedFolder | null;
  doctor: Diagnosis;
}

interface Posts {
  preview: Preview;
  source: Loaded & { shortfalls: string[] };
  "agents/save": Agent;
  "agents/remove": Warning[];
  "agents/preview": string;
  "memories/list": Listed<Memory>;
  "memories/add": { memory: Memory; is_new: boolean; close: number; warnings: Warning[] };
  "memories/edit": { memory: Memory; warnings: Warning[] };
  "memories/mark": { memories: Memory[]; changed: string[]; warnings: Warning[] };
  "memories/purge": ErasureReport;
  "pairs/list": Listed<Pair> & { compared: number | null };
  "pairs/keep": null;
  "sessions/list": Listed<Session>;
  "sessions/erase": ErasureReport;
  "projects/merge": string;
  import: WorkReport;
  sync: WorkReport;
}

interface Overview {
  harnesses: { id: string; title: string }[];
  projects: { id: string; title: string }[];
  agents: string[];
  skills: string[];
  folder: string;
  project: string | null;
}

interface Listed<Item> {
  items: Item[];
  more: boolean;
  total: number;
  is_total_exact: boolean;
}

interface Warning {
  message: string;
  hint: string | null;
}

interface ErasureReport {
  lines: string[];
  is_complete: boolean;
}

interface WorkReport {
  lines: string[];
  faults: string[];
}

interface Preview {
  sections: { name: string; text: string }[];
  rows: SectionRow[];
  total: SectionRow;
  faults: string[];
  blank: string | null;
  shortfalls: string[];
}

interface SectionRow {
  name: string;
  origin: string;
  characters: number;
  tokens: number;
  budget: number | null;
  note: string;
}

interface Loaded {
  text: string;
  version: string;
  built_in: string | null;
}

interface Agent {
  name: string;
  harness: string;
  model: string | null;
  type: string | null;
  description: string;
  appendix: string;
}

type Mark = "forgotten" | "restored" | "pinned" | "unpinned";

interface Memory {
  id: string;
  content: string;
  type: string;
  tags: string[];
  importance: number;
  pinned: boolean;
  forgotten: boolean;
  mirrored: boolean;
  private_to: string | null;
  who: string;
  session: string | null;
  project: string;
  folder: string;
  created: string;
  version: number;
}

interface Pair {
  id: string;
  older: Memory;
  newer: Memory;
}

interface Session {
  id: string;
  title: string;
  harness: string;
  project: string;
  folder: string;
  ended: string;
  turns: number;
  found: { turn: number; excerpt: string } | null;
}

interface SessionDetail {
  row: Session;
  started: string;
  agent: string | null;
  summary: string;
  recap: { cut_off?: true; branch?: string; files?: string[]; tasks?: { text: string; done: boolean }[] };
  relatives: { relation: string; session: Session }[];
  memories: { id: string; content: string }[];
  commands: { purpose: string; line: string }[];
}

interface Turn {
  number: number;
  kind: "user" | "assistant" | "compaction" | "summary" | "withdrawn" | "command" | "edit";
  at: string;
  text: string;
  failed?: boolean;
}

interface Project {
  id: string;
  folder: string;
  folders: { path: string; present: boolean; joined: boolean }[];
  origin: string | null;
  memories: number;
  forgotten: number;
  sessions: number;
  is_excluded: boolean;
}

interface WaitingImport {
  tallies: { harness: string; folder: string; sessions: number; memories: number }[];
  mirrored: string[];
  remarks: string[];
  has_news: boolean;
  faults: string[];
}

interface SharedFolder {
  path: string;
  carries_sessions: boolean;
  machines: { id: string; name: string; heard: string; is_this_one: boolean }[];
  fault: string | null;
}

interface Diagnosis {
  harnesses: HarnessState[];
  checks: { subject: string; state: string }[];
  problems: Finding[];
  notes: Finding[];
}

interface HarnessState {
  title: string;
  found: boolean;
  version: string | null;
  connector: string;
  approvals: string | null;
  instructions: string | null;
  last_briefed: { at: string; detail: string } | null;
}

interface Finding {
  subject: string;
  message: string;
  fix: string;
}
