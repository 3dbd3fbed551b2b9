// Signet's plugin for OpenCode. `signet install` writes this file, so edits are lost.

import { server } from "./signet-v1.mjs";
import { setup } from "./signet-v2.mjs";

// OpenCode 1 calls the first, and OpenCode 2 the second.
export default { id: "signet", server, setup };
