import { createContext } from 'preact';

/** What the web app adds to the components that it shares with report.html. */
export interface Surroundings {
  /** Where a crawled URL is explained. */
  pageHref(url: string): string;
  /** Where the rows of an output file can be read, narrowed to those that `filter` names. */
  rowsHref(file: string, filter?: Record<string, string>): string;
}

/** Null in report.html, which links to the site itself and names the files beside it. */
export const InApp = createContext<Surroundings | null>(null);
