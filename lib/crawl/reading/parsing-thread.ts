// What a parsing thread runs. It answers in the order asked, and an error ends it.
import { parentPort } from 'node:worker_threads';
import { readDocument } from '../../parse/document.js';
import { withPackedLinks } from '../packed-links.js';

// As JSON, which the main thread reads in half the time of a structured clone.
parentPort?.on('message', (page: Parameters<typeof readDocument>[0]) =>
  parentPort?.postMessage(JSON.stringify(withPackedLinks(readDocument(page)))),
);
parentPort?.postMessage(null);
