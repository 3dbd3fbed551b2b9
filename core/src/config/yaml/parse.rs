//! From text to a tree. serde_yaml gives a scalar's own text only to a reader that knows beforehand that a
//! scalar comes next, so a first pass finds the [`Shape`] and a second one follows it.

use std::collections::HashSet;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::brackets;
use super::node::{MERGE_KEY, Meaning, Node, Pair, Scalar};
use super::shape::{EXPANDED_LIMIT, Measure, Shape};
use crate::config::error::Mistake;

const SIZE_LIMIT: usize = 1 << 20;
/// The YAML scanner's time grows with the square of the depth of brackets.
const BRACKET_LIMIT: usize = 500;

pub fn parse(document: &str) -> Result<Node, Mistake> {
    if document.len() > SIZE_LIMIT {
        return Err(Mistake::new(format!("it is over the limit of {} MB", SIZE_LIMIT >> 20)));
    }
    if brackets::depth(document) > BRACKET_LIMIT {
        return Err(Mistake::new(format!("its brackets nest deeper than the limit of {BRACKET_LIMIT}")));
    }
    let measure = Measure::new(document);
    match measure.deserialize(serde_yaml::Deserializer::from_str(document)) {
        Ok(Shape::Scalar(Meaning::Null)) => Ok(Node::null()),
        Ok(shape) => {
            let builder = Builder { document, shape: &shape };
            builder
                .deserialize(serde_yaml::Deserializer::from_str(document))
                .map_err(|error| explain(&error, document))
        }
        Err(_) if measure.is_over_limit() => {
            Err(Mistake::new(format!("its aliases expand to over the limit of {} MB", EXPANDED_LIMIT >> 20)))
        }
        Err(error) => Err(explain(&error, document)),
    }
}

/// The top-level `key` and the lines under it, parsed without the rest of the document.
pub fn parse_block(document: &str, key: &str) -> Option<Node> {
    let opening = format!("{key}:");
    let mut lines = document.split_inclusive('\n').skip_while(|line| !line.starts_with(&opening));
    let mut block = lines.next()?.to_owned();
    block.extend(lines.take_while(|line| line.starts_with([' ', '\t', '\n', '#', ']', '}'])));
    parse(&block).ok()
}

fn explain(error: &serde_yaml::Error, document: &str) -> Mistake {
    let mut message = error
        .to_string()
        .replace("repetition limit exceeded", "its aliases are expanded over the limit of 100 times a value")
        .replace("recursion limit exceeded", "it nests deeper than the limit of 128 levels");
    let location = error.location();
    if let Some(at) = &location {
        message = message.replacen(&format!(" at line {} column {}", at.line(), at.column()), "", 1);
        // The parser's own words do not point to these, and two of them cannot be seen.
        let line = document.lines().nth(at.line().saturating_sub(1)).unwrap_or_default();
        if line.trim_start_matches(' ').starts_with('\t') {
            message += "; indent with spaces, not tabs";
        } else if line.starts_with("```") {
            message += "; remove the Markdown fence";
        } else if document.contains(":\u{a0}") {
            message += "; a colon has a no-break space after it, where a plain one belongs";
        }
    }
    Mistake { line: location.map(|at| at.line()), message }
}

/// Reads one node whose shape is known.
#[derive(Clone, Copy)]
struct Builder<'a> {
    document: &'a str,
    shape: &'a Shape,
}

impl Builder<'_> {
    fn scalar(self, text: &str, offset: Option<usize>) -> Node {
        let meaning = match self.shape {
            Shape::Scalar(meaning) => *meaning,
            Shape::List(_) | Shape::Map(_) => Meaning::Text,
        };
        Node::Scalar(Scalar { text: text.into(), meaning, offset })
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        match self.shape {
            Shape::Scalar(_) => deserializer.deserialize_str(self),
            Shape::List(_) => deserializer.deserialize_seq(self),
            Shape::Map(_) => deserializer.deserialize_map(self),
        }
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("what the first pass found")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Node, E> {
        Ok(self.scalar(text, None))
    }

    /// Borrowed text is a slice of the document, which tells where it stands.
    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Node, E> {
        Ok(self.scalar(text, text.as_ptr().addr().checked_sub(self.document.as_ptr().addr())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let Shape::List(shapes) = self.shape else { return Err(A::Error::custom("a list is out of place")) };
        let mut nodes = Vec::with_capacity(shapes.len());
        for shape in shapes {
            nodes.extend(items.next_element_seed(Self { shape, ..self })?);
        }
        Ok(Node::List(nodes))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        let Shape::Map(shapes) = self.shape else { return Err(A::Error::custom("a map is out of place")) };
        let mut pairs = Vec::with_capacity(shapes.len());
        for (key, value) in shapes {
            match entries.next_entry_seed(Self { shape: key, ..self }, Self { shape: value, ..self })? {
                Some((Node::Scalar(key), value)) => {
                    pairs.push(Pair { key: key.text, value, offset: key.offset })
                }
                Some((_, value)) => pairs.push(Pair::new("", value)),
                None => break,
            }
        }
        Ok(Node::Map(merged(pairs)))
    }
}

/// Replaces each `<<` by the pairs of its maps. A map's own keys win, then those merged first. A `<<` that
/// holds anything else stays, as a key that nobody knows.
fn merged(pairs: Vec<Pair>) -> Vec<Pair> {
    if !pairs.iter().any(is_merge) {
        return pairs;
    }
    let own_pairs = pairs.iter().filter(|pair| !is_merge(pair));
    let mut taken: HashSet<String> = own_pairs.map(|pair| pair.key.clone()).collect();
    let mut result = Vec::new();
    for pair in pairs {
        if !is_merge(&pair) {
            result.push(pair);
            continue;
        }
        let sources = match pair.value {
            Node::List(maps) => maps,
            map => vec![map],
        };
        for source in sources {
            let Node::Map(mut new_pairs) = source else { continue };
            // A key that one source repeats stays repeated, to be refused later.
            new_pairs.retain(|pair| !taken.contains(&pair.key));
            taken.extend(new_pairs.iter().map(|pair| pair.key.clone()));
            result.append(&mut new_pairs);
        }
    }
    result
}

fn is_merge(pair: &Pair) -> bool {
    pair.key == MERGE_KEY
        && match &pair.value {
            Node::Map(_) => true,
            Node::List(items) => items.iter().all(Node::is_map),
            Node::Scalar(_) => false,
        }
}
