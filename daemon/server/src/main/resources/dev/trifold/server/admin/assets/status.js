// The status page: chooses the view by the address, and keeps it fresh.

import { ApiError } from "./api.js";
import { isSignedOut, showConnection } from "./connection.js";
import { byId, keepingPlace } from "./dom.js";
import { lake, refreshStatus, refreshTables } from "./lake.js";
import { TableList } from "./list.js";
import { showCatalogQueries } from "./queries.js";
import { showSummary } from "./summary.js";
import { TableView } from "./table-view.js";

const REFRESH_MS = 2000;

const list = new TableList(show);
const overview = {
  refresh: refreshTables,
  show() {
    if (!lake.tables) return;
    showSummary();
    list.show();
  },
};
const catalog = {
  refresh() {},
  show() {
    document.title = "Iceberg catalog · Trifold";
    showCatalogQueries(byId("catalog-queries"));
  },
};

let view = null;
/** Where the user was in the list, to go back there. */
let listPlace = { top: 0, focus: null };
/** Ends the wait for the next refresh. */
let wake = () => {};

function navigate() {
  if (view === overview) listPlace = { top: scrollY, focus: document.activeElement };
  const address = new URLSearchParams(location.hash.slice(1));
  if (address.get("table")) view = new TableView(address.get("table"), show);
  else view = address.has("catalog") ? catalog : overview;
  byId("overview").hidden = view !== overview;
  byId("catalog-view").hidden = view !== catalog;
  byId("table-view").hidden = !(view instanceof TableView);
  document.body.style.minHeight = "";
  show();
  const focus = view === overview ? listPlace.focus : byId(view === catalog ? "catalog-title" : "table-title");
  focus?.focus({ preventScroll: true });
  scrollTo(0, view === overview ? listPlace.top : 0);
  wake();
}

function show() {
  keepingPlace(() => {
    showConnection();
    view.show();
  });
}

async function refresh() {
  try {
    await refreshStatus();
    await view.refresh();
    lake.failure = null;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    lake.failure = error;
  }
  show();
}

/** Stops at a 401, since each further call would make the browser ask for a password. */
async function keepFresh() {
  while (!isSignedOut()) {
    const refreshed = view;
    if (!document.hidden || !lake.status) await refresh().catch(reportError);
    if (view !== refreshed) continue;
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, REFRESH_MS);
    });
  }
}

history.scrollRestoration = "manual";
addEventListener("hashchange", navigate);
document.addEventListener("visibilitychange", () => wake());
navigate();
keepFresh();
