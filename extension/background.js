// The background page.

import "./relay.js";
