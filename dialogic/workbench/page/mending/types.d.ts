// What routes/study.py, mending.py, erasing.py and merging.py send.

interface Contents {
  imports: {
    id: number;
    file: string;
    time: string;
    coder: string;
    texts: number;
    respondents: number;
    /** Its texts that the study had already. */
    known: number;
    undone: boolean;
  }[];
  fields: { name: string; examples: string[] }[];
  themes: [theme: string, texts: number][];
  questions: [id: number, wording: string][];
}

interface Account {
  taken: string[];
  left_out: string[];
  notices: string[];
}
interface MergeAccount extends Account {
  /** It takes texts or names out for good. */
  erases: boolean;
  /** A study does, and a corrected file does not. */
  names_coders: boolean;
  backup: string | null;
}

type ErasedKind = "respondent" | "question" | "import" | "text";
interface Erasure {
  texts: number;
  checked: number;
  first: { record: number; about: string[]; text: string }[];
  seen: string;
}

interface Candidate {
  text: string;
  kind: string;
  texts: number;
}
interface Passage {
  key: string;
  /** 0 for what belongs to no text. */
  number: number;
  place: "text" | "field" | "note" | "theme" | "other";
  /** It is only in the history. */
  past: boolean;
  texts: number;
  before: string;
  found: string;
  after: string;
  /** Whether it starts ticked. */
  likely: boolean;
}

interface Summary {
  /** The repertoires that the study has beside the 24. */
  added_repertoires: string[];
}
