//! Signet's connector for OpenClaw.
