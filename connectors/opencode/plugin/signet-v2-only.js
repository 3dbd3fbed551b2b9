// Signet's plugin in `$OPENCODE_CONFIG_DIR`. `signet install` writes this file, so edits are lost.

import { setup } from "./signet-v2.mjs";

// OpenCode 2 reads this folder alone. OpenCode 1 reads the usual one as well, and has its plugin there.
export default { id: "signet-v2", server: async () => ({}), setup };
