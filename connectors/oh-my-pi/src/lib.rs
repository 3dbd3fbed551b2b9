//! Signet's connector for oh-my-pi.
