//! Signet's connector for OpenCode.
