/** What setup and doctor learn about a back end. */
export interface ModelReport {
  /** A preset's name, `generic` or `embedded`. */
  kind: string;
  /** The base URL without credentials, or the model's file. */
  location: string;
  models: string[];
  /** Absent where the choice is left to the server. */
  model?: string;
  window?: number;
  grammar: boolean;
}
