//! The only module that knows YAML.

use std::cell::LazyCell;
use std::str::FromStr;

use serde_yaml::{Mapping, Value};

use super::schema::Layer;
use crate::hint::{did_you_mean, misspelt};

const SIZE_LIMIT: usize = 1 << 20;
/// The YAML scanner's time grows with the square of the depth of brackets.
const BRACKET_LIMIT: usize = 500;

#[derive(Debug, Clone)]
pub struct Mistake {
    pub line: Option<usize>,
    pub message: String,
}

/// As much of a layer as could be read.
#[derive(Debug, Default)]
pub struct Reading {
    pub layer: Layer,
    pub mistake: Option<Mistake>,
    /// The mistake may have cost a `capture` setting.
    pub capture_in_doubt: bool,
}

impl Reading {
    pub fn unreadable(message: impl Into<String>) -> Self {
        let mistake = Some(Mistake { line: None, message: message.into() });
        Self { layer: Layer::default(), mistake, capture_in_doubt: true }
    }
}

pub fn read(text: &str) -> Reading {
    if text.len() > SIZE_LIMIT {
        return Reading::unreadable(format!("it is over the limit of {} MB", SIZE_LIMIT >> 20));
    }
    if bracket_depth(text) > BRACKET_LIMIT {
        return Reading::unreadable(format!("its brackets nest deeper than the limit of {BRACKET_LIMIT}"));
    }
    let misspelt = misspelt_top_keys(text);
    let capture_in_doubt = misspelt.iter().any(|(meant, _)| *meant == "capture");
    match parse(text) {
        Ok(layer) => {
            let mistake = misspelt.into_iter().map(|(_, mistake)| mistake).next();
            Reading { layer, mistake, capture_in_doubt }
        }
        Err(error) => {
            let whole: Option<Mapping> = serde_yaml::from_str(text).ok();
            let sound = whole.as_ref().map(sound_parts);
            let capture = |map: &Option<Mapping>| map.as_ref().map(|map| map.get("capture").cloned());
            Reading {
                capture_in_doubt: capture_in_doubt || whole.is_none() || capture(&whole) != capture(&sound),
                layer: sound.and_then(|sound| layer_of(&sound)).unwrap_or_default(),
                mistake: Some(explain(&error)),
            }
        }
    }
}

/// The fields of a Markdown file's front matter; none if it does not parse.
pub(crate) fn front_matter<T: serde::de::DeserializeOwned + Default>(yaml: &str) -> T {
    serde_yaml::from_str(yaml).unwrap_or_default()
}

/// `text` with `prompt.persona` set, and every comment and other line as it was.
pub fn with_persona(text: &str, persona: &str) -> Result<String, Mistake> {
    let refuse = |message: String| Mistake { line: None, message };
    let before = parse(text).map_err(|error| explain(&error))?;
    let file = yaml_edit::YamlFile::from_str(text).map_err(|error| refuse(error.to_string()))?;
    let root = file.document().and_then(|document| document.as_mapping());
    let value = yaml_edit::ScalarValue::double_quoted(persona);
    let quoted = serde_json::Value::from(persona);
    let edited = match root.as_ref().map(|root| (root, root.get_mapping("prompt"))) {
        Some((_, Some(prompt))) => {
            prompt.set("persona", value);
            file.to_string()
        }
        Some((root, None)) if root.contains_key("prompt") => {
            let line = format!("prompt:\n  persona: {quoted}");
            text.split_inclusive('\n').map(|old| open_prompt_key(old, &line)).collect()
        }
        _ => {
            let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            format!("{text}{gap}prompt:\n  persona: {quoted}\n")
        }
    };
    // The editor and the reader are different libraries, so the edit stands only if they agree on it.
    let mut expected = before;
    expected.prompt.get_or_insert_default().persona = Some(persona.into());
    let as_data = |layer: &Layer| serde_json::to_value(layer).ok();
    match parse(&edited) {
        Ok(after) if as_data(&after) == as_data(&expected) => Ok(edited),
        _ => Err(refuse("its layout cannot be edited safely; set `prompt.persona` by hand".into())),
    }
}

/// Puts `filled` in the place of a `prompt:` line that has no value, keeping a comment on it.
fn open_prompt_key(line: &str, filled: &str) -> String {
    match line.strip_prefix("prompt:") {
        Some(rest) => format!("{filled}{}\n", rest.trim_end()),
        None => line.into(),
    }
}

fn parse(text: &str) -> Result<Layer, serde_yaml::Error> {
    serde_yaml::from_str::<Option<Layer>>(text).map(Option::unwrap_or_default)
}

/// Goes through text, as a file would, so that `3` is still fine where a string is wanted.
fn layer_of(map: &Mapping) -> Option<Layer> {
    parse(&serde_yaml::to_string(map).ok()?).ok()
}

/// Our keys, without the settings and list entries that are at fault.
fn sound_parts(whole: &Mapping) -> Mapping {
    let one = |key: &Value, value: Value| Mapping::from_iter([(key.clone(), value)]);
    let mut sound = Mapping::new();
    for top in Layer::KEYS.map(Value::from) {
        let Some(settings) = whole.get(&top).and_then(Value::as_mapping) else { continue };
        let fits = |key: &Value, value: Value| layer_of(&one(&top, one(key, value).into())).is_some();
        let kept = settings.iter().filter_map(|(key, value)| {
            let mut value = value.clone();
            match &mut value {
                Value::Sequence(items) => items.retain(|item| fits(key, vec![item.clone()].into())),
                Value::Mapping(map) => map.retain(|name, item| fits(key, one(name, item.clone()).into())),
                _ => {}
            }
            fits(key, value.clone()).then(|| (key.clone(), value))
        });
        sound.insert(top.clone(), kept.collect::<Mapping>().into());
    }
    sound
}

/// Other tools keep keys here too, so a near miss is ours only if what it holds would be valid under
/// our spelling. `capture.enabled: false` is one as well: that is how prose names a setting.
fn misspelt_top_keys(text: &str) -> Vec<(&'static str, Mistake)> {
    let whole = LazyCell::new(|| serde_yaml::from_str::<Mapping>(text).unwrap_or_default());
    let mistakes = text.lines().zip(1..).filter_map(|(line, number)| {
        let (key, _) = line.split_once(':').filter(|(key, _)| !key.starts_with([' ', '#']))?;
        let (meant, held, advice) = match key.split_once('.') {
            Some((top, inner)) => {
                let meant = Layer::KEYS.into_iter().find(|ours| *ours == top)?;
                let nest = |value, part: &str| Mapping::from_iter([(part.into(), value)]).into();
                let held = inner.rsplit('.').take(5).fold(whole.get(key)?.clone(), nest);
                (meant, held, format!("write `{inner}` on a line under `{meant}:`"))
            }
            None => {
                let meant = misspelt(key, &Layer::KEYS)?;
                (
                    meant,
                    whole.get(key).filter(|held| held.is_mapping())?.clone(),
                    format!("did you mean `{meant}`?"),
                )
            }
        };
        layer_of(&Mapping::from_iter([(meant.into(), held)]))?;
        Some((meant, Mistake { line: Some(number), message: format!("unknown key `{key}`; {advice}") }))
    });
    mistakes.collect()
}

fn explain(error: &serde_yaml::Error) -> Mistake {
    let mut message = error.to_string();
    let location = error.location();
    if let Some(at) = &location {
        message = message.replacen(&format!(" at line {} column {}", at.line(), at.column()), "", 1);
    }
    if let Some((path, rest)) = message.split_once(": unknown field ") {
        let mut names = rest.split('`').skip(1).step_by(2);
        let key = names.next().unwrap_or_default();
        let suggestion = match did_you_mean(key, names.clone()) {
            none if none.is_empty() => {
                format!("; the keys there are {}", names.collect::<Vec<_>>().join(", "))
            }
            suggestion => suggestion,
        };
        message = format!("unknown key `{key}` in `{path}`{suggestion}");
    }
    Mistake { line: location.map(|at| at.line()), message }
}

/// Between brackets, a bracket in quotes or in a comment is text.
fn bracket_depth(text: &str) -> usize {
    let (mut depth, mut deepest, mut previous, mut text_ends_at) = (0_usize, 0, b' ', None);
    for byte in text.bytes() {
        match (byte, text_ends_at) {
            (_, Some(end)) => {
                text_ends_at = Some(end).filter(|end| *end != byte || [previous, byte] == *b"\\\"")
            }
            (b'[' | b'{', _) => depth += 1,
            (b']' | b'}', _) => depth = depth.saturating_sub(1),
            (b'"' | b'\'', _) if depth > 0 && !previous.is_ascii_alphanumeric() => text_ends_at = Some(byte),
            (b'#', _) if depth > 0 && previous.is_ascii_whitespace() => text_ends_at = Some(b'\n'),
            _ => {}
        }
        (deepest, previous) = (deepest.max(depth), byte);
    }
    deepest
}
