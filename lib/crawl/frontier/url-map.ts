/** V8's Map holds no more. */
const MAX_KNOWN_URLS = 2 ** 24;

/** A Map by URL that says what has happened when it is full. */
export class UrlMap<Value> extends Map<string, Value> {
  static most = MAX_KNOWN_URLS;

  override set(key: string, value: Value): this {
    if (this.size >= UrlMap.most && !this.has(key)) {
      throw new Error(
        `The crawl has met more than ${UrlMap.most.toLocaleString('en')} URLs, the most that a run can know. Start a new run with a lower page limit, or with exclusions for the parts of the site that have the most URLs.`,
      );
    }
    return super.set(key, value);
  }
}
