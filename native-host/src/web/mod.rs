//! The web without logins: guard, fetch, render and search.
