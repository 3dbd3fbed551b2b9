//! Signet's connector for Codex.
