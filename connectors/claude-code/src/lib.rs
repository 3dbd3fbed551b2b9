//! Signet's connector for Claude Code.
