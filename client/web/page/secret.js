// The secret of this run of `ventral web`, which comes in the address that it prints.
//
// It is kept in local storage, which belongs to one port. A cookie would also be sent to whoever
// listens on another port of this machine.

const NAME = "secret";

const address = new URL(location.href);
const given = address.searchParams.get(NAME);
if (given) {
  localStorage.setItem(NAME, given);
  address.searchParams.delete(NAME);
  history.replaceState(null, "", address); // So that it is in no screenshot or bookmark.
}

/** Read for each request, so that a tab left from an earlier run goes on once a new one opens. */
export const secret = () => localStorage.getItem(NAME) ?? "";
