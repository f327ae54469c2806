import { assertWholeAccount, type Call } from '../accounts/caller.js';
import { ledgerOf, type LedgerEntry } from '../accounts/credits.js';
import { pageOf, type Paged, type PageRequest } from './paging.js';

export async function listLedger(
  { platform, caller }: Call,
  page: PageRequest,
): Promise<Paged<LedgerEntry>> {
  assertWholeAccount(caller, "read the ledger, which names other projects' audits");
  return pageOf(['ledger', caller.account], page, (after) =>
    ledgerOf(platform, caller.account, after),
  );
}
