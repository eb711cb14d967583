// What the server sends. See views.py and routes/.

interface Suggestion {
  label: string;
  score: number;
}

interface Span {
  start: number;
  end: number;
  gap: string;
  text: string;
  label: string | null;
  checked: boolean;
  suggestions: Suggestion[];
  coder: string;
  bulk: boolean;
  aside: boolean;
  starred: boolean;
  note: string;
  themes: string[];
  suggested_themes: string[];
  no_themes: boolean;
  /** How many characters of a very long span were not sent. */
  unshown?: number;
  /** The page's own mark: it shows a decision that is not on the disk yet. */
  unsaved?: boolean;
}

interface Heading {
  record: number;
  question: string;
  fields: [string, string][];
}
interface CodedText extends Heading {
  /** Of a long text, one part: it begins at span `first` of `total`. */
  spans: Span[];
  first: number;
  total: number;
  /** Where the span before this part starts, and where one outside it that is left to check does. */
  earlier: number | null;
  due_outside: number | null;
  seen: string;
  audit: boolean;
  copies: number;
  /** The turns round it, itself among them, and whether there are more. */
  talk: { turns: Turn[]; earlier: boolean; later: boolean } | null;
}
interface Turn {
  record: number;
  speaker: string;
  time: string;
  /** What the interviewer said just before it. */
  prompt: string;
  /** It comes as `text` if it has no spans to show. */
  text: string;
  spans: Span[];
  clipped: boolean;
}
interface Place {
  record: number;
  start: number;
  /** The queue brought her there. */
  served?: boolean;
}
interface Excerpt extends Span {
  record: number;
  question: string;
  before: string;
  after: string;
  expected?: string;
}

interface Decision {
  kind:
    | "label"
    | "accept_text"
    | "uncheck"
    | "split"
    | "join"
    | "move"
    | "themes"
    | "take_themes"
    | "no_themes"
    | "note"
    | "aside"
    | "starred";
  span?: number;
  start?: number;
  count?: number;
  label?: string;
  at?: number;
  note?: string;
  themes?: string[];
}

interface Reversal {
  kind: string;
  record: number | null;
  start: number;
  skipped: number;
}
interface HistoryEvent {
  kind: string;
  coder: string;
  time: string;
  undone: boolean;
  labels: string[];
}
interface Sample {
  coder: string;
  texts: number;
  done: number;
  open: boolean;
}

interface Status {
  totals: Record<"texts" | "waiting" | "done" | "spans" | "checked" | "aside" | "bulk", number>;
  blind: Sample | null;
  audit: [done: number, texts: number];
  accepted: [first: number, labels: number];
  undo: boolean;
  redo: boolean;
  labelling: boolean;
  learning: boolean;
  learnt: { checks: number; estimate: [before: number, after: number] | null } | null;
  /** Null while the learner has yet to catch up. */
  outdated: number | null;
  problem: string | null;
}

interface Repertoire {
  label: string;
  name: string;
  other_name: string;
  family: string;
  definition: string;
  edited: boolean;
  difference: string;
  examples: string[];
}

interface Summary {
  name: string;
  path: string;
  repertoires: Repertoire[];
  families: { family: string; name: string; sign: string }[];
  order: string;
  /** Those for whom a blind sample is open. */
  blind_coders: string[];
}

interface Start {
  studies: { id: string; name: string; folder: string; modified: number }[];
  version: string;
  first: string | null;
  folder: string;
  language: "it" | "en";
  coder: string;
  limit: number;
  /** The suffixes that a drop box takes. */
  formats: Record<"surveys" | "interviews" | "coded" | "mergeable", string[]>;
  /** The suffixes in which each kind of download comes. */
  downloads: Record<string, string[]>;
  /** The defaults. */
  report_options: ReportOptions;
}

interface Choices {
  upload: string;
  attributes?: boolean;
  sheet?: string;
  text_column?: string[];
  id_column?: string;
  question_column?: string;
  label_column?: string;
  interviewer?: string[];
  split?: string;
  any_language?: boolean;
}

interface Preview {
  kind: "table" | "transcript" | "text" | "coded";
  split?: string | null;
  sheets?: string[];
  columns?: { name: string; question: string; kind: string; examples: string[] }[];
  text_column?: string[];
  id_column?: string | null;
  question_column?: string | null;
  speakers?: [name: string, turns: number][];
  interviewer?: string[];
  records: { who: string; question: string; text: string }[];
  total: number;
  checked?: number;
  label_columns?: string[];
  unusable?: string[];
  notices: string[];
  /** By notice: the lines that were left out, joined or doubted. */
  details: Record<string, string[]>;
  foreign: boolean;
  problem: string | null;
}

interface Filter {
  words?: string;
  question?: number;
  fields?: Record<string, string>;
  label?: string;
  family?: string;
  theme?: string;
  doubt?: string;
  state?: string;
}

interface Filters {
  questions: [number, string][];
  fields: [string, string[]][];
  themes: string[];
}
interface Conflict {
  record: number;
  settled: boolean;
  opening: string;
}

interface Comparison extends Heading {
  coders: string[];
  seen: string;
  /** `sides` has each coder's spans, and then the study's. */
  rows: { start: number; differs: boolean; settled: boolean; sides: Span[][] }[];
}

type Mark = Record<string, string>;
interface Column {
  name: string;
  kind: "category" | "number" | "date";
  values: string[];
  count: number;
}
interface Table {
  title: string;
  columns: string[];
  rows: string[][];
  numeric: boolean[];
  note: string;
  matrix: boolean;
  keys: Mark[];
}
interface Figure {
  name: string;
  title: string;
  caption: string;
  svg: string;
}

interface NextCheck {
  by: string | null;
  group: string | null;
  more: number;
}
/** See operations/sampling.py. */
interface SampleNews {
  sampled: number;
  unread: number;
  unfinished: number;
  lacking: number;
  gap: [record: number, held: number] | null;
  widths: Record<string, number>;
  more: number | null;
}
type Phrase = [words: string, texts: number, share: number, elsewhere: number | null];
interface Phrases extends Record<"words" | "phrases" | "typical", Phrase[]> {
  texts: number;
  counted: number;
}

interface StudyReport {
  basis: string;
  to_check: NextCheck[];
  findings: string[];
  cautions: string[];
  notices: string[];
  methods: string;
  sections: { key: string; title: string; notes: string[]; figures: Figure[]; tables: Table[] }[];
}

interface ReportOptions {
  by: string[];
  paired: string | null;
  where: string[];
  bands: Record<string, number[]>;
  unit: string;
  dates: string;
  texts: boolean;
  title: string | null;
  columns: string[];
  own_ids: boolean;
  of_model: boolean;
}

/** What a screen gives the frame round it. */
interface View {
  element: HTMLElement;
  /** The signal is aborted when the screen is left. */
  shown?(signal: AbortSignal): void;
  key?(event: KeyboardEvent): void;
  /** Whether this key is the screen's, though a field has the focus. */
  takes?(event: KeyboardEvent): boolean;
  /** Puts the focus where keys belong, after a click. */
  refocus?(): void;
  reversed?(reversal: Reversal): Promise<void>;
  polled?(): void;
  /** Whether she can do nothing until the model has news. */
  waiting?(): boolean;
  suggestions?(): "hold" | "update" | null;
}

type Child = Node | string | number | false | null | undefined | Child[];
