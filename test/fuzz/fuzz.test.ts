import { describe } from '@jest/globals';
import { fuzzHtml } from './html.js';
import { fuzzLists } from './lists.js';
import { fuzzResponses } from './responses.js';
import { fuzzRobots } from './robots.js';
import { fuzzSitemaps } from './sitemaps.js';
import { fuzzUrls } from './urls.js';

// One file for all, as each costs seconds to start.
describe('robots.txt', fuzzRobots);
describe('sitemaps and feeds', fuzzSitemaps);
describe('lists', fuzzLists);
describe('HTML', fuzzHtml);
describe('URLs', fuzzUrls);
describe('responses', fuzzResponses);
