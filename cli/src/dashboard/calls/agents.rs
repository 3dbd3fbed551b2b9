//! The data of the Agents view.

use serde::Deserialize;
use signet_core::Signet;
use signet_core::agents::{self, Agent, Fields, Task, TaskError};
use signet_core::curation::{self, Warning};

use crate::failure::{Failure, Outcome};

#[derive(Deserialize)]
pub struct Edit {
    name: String,
    fields: Fields,
    /// The agent as the form was filled from it; none for a new one.
    loaded: Option<Agent>,
}

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

#[derive(Deserialize)]
pub struct Sample {
    appendix: String,
    skill: Option<String>,
}

pub fn save(signet: &Signet, Edit { name, fields, loaded }: Edit) -> Outcome<Agent> {
    match loaded {
        None => Ok(agents::add(signet, &name, fields)?),
        Some(loaded) if loaded == agents::find(&signet.store, &name)? => {
            Ok(agents::set(&signet.store, signet.harnesses, &name, fields)?)
        }
        Some(_) => Err(Failure::new(
            format!("`{name}` has changed since it was loaded, so nothing was saved"),
            "compare the two, and save again",
        )),
    }
}

pub fn remove(signet: &Signet, Named { name }: Named) -> Outcome<Vec<Warning>> {
    Ok(curation::remove_agent(signet, &name)?)
}

/// The dispatch prompt, with each value that a skill needs shown by its name.
pub fn preview(signet: &Signet, Sample { appendix, skill }: Sample) -> Outcome<String> {
    let agent = Agent { appendix, ..Agent::default() };
    let mut task = skill
        .map_or_else(|| Task::Text("‹the task›".into()), |name| Task::Skill { name, values: Vec::new() });
    loop {
        match (task.prompt(&signet.workspace, &agent), &mut task) {
            (Err(TaskError::MissingValue { name, .. }), Task::Skill { values, .. }) => {
                values.push((name.clone(), format!("‹{name}›")));
            }
            (result, _) => return Ok(result?),
        }
    }
}
