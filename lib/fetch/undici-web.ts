import type { Dispatcher } from 'undici';
import type { ResponseHeaders } from '../parse/headers/headers.js';
import { hostOf, originOf } from '../scope/url.js';
import { isMalformedResponse } from './failure.js';
import type {
  AddressPolicy,
  Connection,
  HttpClient,
  HttpOutcome,
  HttpRequest,
  Web,
} from './http.js';
import { sendLeniently } from './lenient-http.js';
import { addressesOf, systemNetwork, type Network } from './network.js';
import { endpointOf, Route } from './route.js';
import { StallWatch } from './stall-watch.js';
import { Transfer, type TransferEnd } from './transfer.js';
import { Gathering, ReadingQueue } from './reading-queue.js';
import { postGuarded } from './webhook.js';

const NO_LONGER_WANTED = new Error('The response is no longer wanted');
/** With a nearer server, the processor sets the rate and not the wait. */
const DISTANT_MS = 30;
export const DIRECT: Connection = { proxy: null, resolve: [], ca: null };

function asLists(headers: Record<string, string | string[] | undefined>): ResponseHeaders {
  const lists = Object.create(null) as ResponseHeaders;
  for (const name of Object.keys(headers)) {
    const value = headers[name];
    lists[name] = typeof value === 'string' ? [value] : value;
  }
  return lists;
}

/** Sliced, not parsed: the path goes out exactly as the URL has it, an empty query too. */
function pathOf(url: string): string {
  return url.slice(url.indexOf('/', url.indexOf('//') + 2));
}

/** The answers for which it pays to send the next request first, and to read them afterwards. */
function isPlainAndSlow({ head, failure, body, firstByteMs }: HttpOutcome): boolean {
  const isPlain = head?.status === 200 && head.headers['set-cookie'] === undefined;
  return isPlain && failure === null && body !== null && (firstByteMs ?? 0) >= DISTANT_MS;
}

class UndiciClient implements HttpClient {
  readonly #route: Route;
  readonly #stalls = new StallWatch();
  readonly #readingQueue = new ReadingQueue();
  readonly #gathering = new Gathering();
  /** Those that have sent what undici cannot read. */
  readonly #sloppyOrigins = new Set<string>();

  constructor(network: Network, policy: AddressPolicy, connection: Connection) {
    this.#route = new Route(network, policy, connection);
  }

  async send(request: HttpRequest): Promise<HttpOutcome> {
    const origin = originOf(request.url);
    const isSloppy = this.#sloppyOrigins.has(origin);
    const { outcome, error } = await new Promise<TransferEnd>((resolve) => {
      request.signal.throwIfAborted();
      const transfer = new Transfer(request, this.#stalls, resolve);
      if (isSloppy) this.#sendLeniently(request, transfer);
      else this.#dispatch(request, transfer);
    });
    if (outcome === null) throw request.signal.reason as Error;
    if (request.onAnswered !== undefined && isPlainAndSlow(outcome)) {
      request.onAnswered();
      await this.#readingQueue.next();
    } else await this.#gathering.join();
    if (
      isSloppy ||
      this.#route.hasProxy ||
      error === undefined ||
      !isMalformedResponse(error, outcome.head !== null)
    )
      return this.#withCertificate(request.url, outcome);
    this.#sloppyOrigins.add(origin);
    return request.isSentOnce ? outcome : this.send(request);
  }

  close(): Promise<void> {
    this.#stalls.stop();
    return this.#route.close();
  }

  #withCertificate(url: string, outcome: HttpOutcome): HttpOutcome {
    const isSecure = outcome.head !== null && url.startsWith('https:');
    const certificate = isSecure ? this.#route.connector.certificateOf(hostOf(url)) : undefined;
    return certificate === undefined ? outcome : { ...outcome, certificate };
  }

  #dispatch({ url, method, headers }: HttpRequest, transfer: Transfer): void {
    let dispatcher: Dispatcher;
    try {
      dispatcher = this.#route.dispatcherFor(url);
    } catch (refusal) {
      return transfer.fail(refusal as Error);
    }
    dispatcher.dispatch(
      { origin: originOf(url), path: pathOf(url), method, headers },
      {
        onRequestStart: (controller) => transfer.sent(() => controller.abort(NO_LONGER_WANTED)),
        onResponseStart: (_controller, status, received) =>
          transfer.head(status, asLists(received)),
        onResponseData: (_controller, chunk) => transfer.data(chunk),
        onResponseEnd: () => transfer.end(),
        onResponseError: (_controller, error) => transfer.fail(error),
      },
    );
  }

  #sendLeniently(request: HttpRequest, transfer: Transfer): void {
    this.#route.connector.connect(endpointOf(new URL(request.url)), (error, socket) => {
      if (error !== null) return transfer.fail(error);
      sendLeniently(socket, request, pathOf(request.url), transfer);
      transfer.sent(() => socket.destroy());
    });
  }
}

export function undiciWeb(network: Network = systemNetwork): Web {
  return {
    resolve: (hostname) => addressesOf(network, hostname),
    openClient: (policy, connection = DIRECT) => new UndiciClient(network, policy, connection),
    post: (policy, posting) => postGuarded(network, policy, posting),
  };
}
