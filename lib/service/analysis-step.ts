/** One invocation of an analysis. */
export interface Step {
  /** Of the lease. */
  owner: string;
  /** Where this step's result file goes. */
  resultKey: string;
  /** After how long it is late. */
  ms: number;
  /** Whether it should leave the next part to another step. */
  isLate: () => boolean;
}
