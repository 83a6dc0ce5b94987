// The background page.
