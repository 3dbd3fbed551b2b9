//! Handing a task to an agent.

use signet_harness::Role;
use signet_store::Caller;

use super::{Agent, Invocation, RunError};
use crate::harnesses::Harnesses;

/// A turn in the agent's own harness, as a worker who knows only `prompt`.
pub fn dispatch(
    harnesses: Harnesses,
    from: Caller,
    agent: &Agent,
    prompt: String,
) -> Result<Invocation, RunError> {
    let invocation = Invocation::new(from, harnesses.named(&agent.harness)?, prompt)?;
    Ok(invocation.for_agent(agent).in_role(Role::Worker))
}
