//! From a tree to a type.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Unexpected, Visitor};
use serde_path_to_error::Segment;

use super::node::{Meaning, Node, line_at};
use super::parse::parse;

pub fn decode<T: DeserializeOwned>(root: &Node) -> Result<T, DecodeError> {
    serde_path_to_error::deserialize(root).map_err(|error| {
        let path: Vec<_> = error.path().iter().cloned().collect();
        DecodeError { offset: offset_of(root, &path), path, problem: error.into_inner() }
    })
}

/// The fields of a Markdown file's front matter; none if it does not parse.
pub fn front_matter<T: DeserializeOwned + Default>(yaml: &str) -> T {
    let Ok(root) = parse(yaml) else { return T::default() };
    decode(&root).unwrap_or_default()
}

#[derive(Debug)]
pub struct DecodeError {
    path: Vec<Segment>,
    offset: Option<usize>,
    problem: Problem,
}

impl DecodeError {
    pub fn line_in(&self, document: &str) -> Option<usize> {
        line_at(document, self.offset?)
    }

    /// If the fault is an unknown key: that key, and those that may stand in its place.
    pub fn unknown_key(&self) -> Option<(&str, &'static [&'static str])> {
        match &self.problem {
            Problem::UnknownKey { key, known } => Some((key, known)),
            Problem::Other(_) => None,
        }
    }

    /// The way to the map that holds the faulty key.
    pub fn parent_path(&self) -> String {
        dotted(&self.path[..self.path.len().saturating_sub(1)])
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", dotted(&self.path))?;
        }
        self.problem.fmt(f)
    }
}

/// `prompt.sections[1].text`
fn dotted(path: &[Segment]) -> String {
    let mut text = String::new();
    for segment in path {
        if !text.is_empty() && !matches!(segment, Segment::Seq { .. }) {
            text.push('.');
        }
        text += &segment.to_string();
    }
    text
}

/// Of the last key on `path`, or of the first key of the list entry that it ends at.
fn offset_of(root: &Node, path: &[Segment]) -> Option<usize> {
    let mut node = root;
    let mut offset = None;
    for segment in path {
        match (segment, node) {
            (Segment::Seq { index }, Node::List(items)) => {
                node = items.get(*index)?;
                offset = node.pairs().first().and_then(|pair| pair.offset).or(offset);
            }
            (Segment::Map { key }, Node::Map(pairs)) => {
                let pair = pairs.iter().find(|pair| pair.key == *key)?;
                node = &pair.value;
                offset = pair.offset.or(offset);
            }
            _ => break,
        }
    }
    offset
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("unknown key `{key}`")]
    UnknownKey { key: String, known: &'static [&'static str] },
    #[error("{0}")]
    Other(String),
}

impl de::Error for Problem {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownKey { key: key.into(), known }
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::Other(format!("`{key}` is defined twice"))
    }
}

impl IntoDeserializer<'_, Problem> for &Node {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for &Node {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self {
            Node::Scalar(scalar) => match scalar.meaning {
                Meaning::Null => visitor.visit_unit(),
                Meaning::Bool(flag) => visitor.visit_bool(flag),
                Meaning::Unsigned(number) => visitor.visit_u64(number),
                Meaning::Signed(number) => visitor.visit_i64(number),
                Meaning::Float(number) => visitor.visit_f64(number),
                Meaning::Text => visitor.visit_str(&scalar.text),
            },
            Node::List(items) => visitor.visit_seq(SeqDeserializer::new(items.iter())),
            Node::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    /// Any scalar will do, as it was written.
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self {
            Node::Scalar(scalar) => visitor.visit_str(&scalar.text),
            Node::List(_) | Node::Map(_) => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_str(visitor)
    }

    /// A key with nothing after it is an empty list.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        if self.is_null() {
            Node::List(Vec::new()).deserialize_any(visitor)
        } else {
            self.deserialize_any(visitor)
        }
    }

    /// A key with nothing after it is an empty map.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self {
            // A struct would take a list for its fields in order.
            Node::List(_) => Err(Problem::invalid_type(Unexpected::Seq, &visitor)),
            Node::Scalar(_) if !self.is_null() => self.deserialize_any(visitor),
            Node::Scalar(_) | Node::Map(_) => {
                let pairs = self.pairs().iter().map(|pair| (pair.key.as_str(), &pair.value));
                visitor.visit_map(MapDeserializer::new(pairs))
            }
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.deserialize_map(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char bytes byte_buf unit unit_struct newtype_struct
        tuple tuple_struct enum identifier
    }
}
