modelRoles: {default: anthropic/claude-sonnet-4-5}
compaction: {keepRecentTokens: 10, methodOrder: [soft]}
