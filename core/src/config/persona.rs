//! Reading and setting `prompt.persona` in the text of an `agent.yaml`, for an editor.

use super::error::{ConfigError, Mistake};
use super::reading::{Reading, explain};
use super::schema::Layer;
use super::yaml;

/// The global persona.
pub fn persona_in(text: &str) -> String {
    Reading::of(text).layer.prompt.and_then(|prompt| prompt.persona).unwrap_or_default()
}

/// `text` with another persona, and every comment and other line as it was.
pub fn with_persona(text: &str, persona: &str) -> Result<String, ConfigError> {
    edit(text, persona).map_err(|mistake| mistake.in_file("agent.yaml".into()))
}

fn edit(text: &str, persona: &str) -> Result<String, Mistake> {
    let mut expected = whole_layer(text)?;
    expected.prompt.get_or_insert_default().persona = Some(persona.into());
    let edited = yaml::with_text(text, "prompt", "persona", persona)?;
    // The editor and the reader are different libraries, so the edit stands only if they agree on it.
    let as_data = |layer: &Layer| serde_json::to_value(layer).ok();
    match whole_layer(&edited) {
        Ok(after) if as_data(&after) == as_data(&expected) => Ok(edited),
        _ => Err(Mistake::new("its layout cannot be edited safely; set `prompt.persona` by hand")),
    }
}

fn whole_layer(text: &str) -> Result<Layer, Mistake> {
    yaml::decode(&yaml::parse(text)?).map_err(|error| explain(error, text))
}
