//! The first of two passes over a document: what kind each node is, and how large the whole becomes once
//! its aliases are expanded. No text is copied, so refusing a document costs little.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};

use super::node::Meaning;

/// In bytes. A document within the size limit reaches it only through aliases.
pub(super) const EXPANDED_LIMIT: usize = 8 << 20;
/// What each node counts as, besides its text.
const NODE_SIZE: usize = 7;

pub(super) enum Shape {
    Scalar(Meaning),
    List(Vec<Shape>),
    Map(Vec<(Shape, Shape)>),
}

pub(super) struct Measure {
    size: Cell<usize>,
    /// The parser does not say how long a number was, so each counts as the longest there could be.
    number_size: usize,
}

impl Measure {
    pub fn new(document: &str) -> Self {
        let has_aliases = document.contains('&') && document.contains('*');
        let digit_runs = document.split(|c: char| !c.is_ascii_hexdigit()).map(str::len);
        let number_size = if has_aliases { digit_runs.max().unwrap_or(0) } else { 0 };
        Self { size: Cell::new(0), number_size }
    }

    pub fn is_over_limit(&self) -> bool {
        self.size.get() > EXPANDED_LIMIT
    }

    fn count_node<E: Error>(&self, text_size: usize) -> Result<(), E> {
        self.size.set(self.size.get() + NODE_SIZE + text_size);
        if self.is_over_limit() { Err(E::custom("it is too large")) } else { Ok(()) }
    }

    fn scalar<E: Error>(&self, meaning: Meaning, text_size: usize) -> Result<Shape, E> {
        self.count_node(text_size)?;
        Ok(Shape::Scalar(meaning))
    }
}

impl<'de> DeserializeSeed<'de> for &Measure {
    type Value = Shape;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Shape, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &Measure {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any YAML")
    }

    fn visit_none<E: Error>(self) -> Result<Shape, E> {
        self.scalar(Meaning::Null, 0)
    }

    fn visit_unit<E: Error>(self) -> Result<Shape, E> {
        self.scalar(Meaning::Null, 0)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Shape, E> {
        self.scalar(Meaning::Bool(flag), 0)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Shape, E> {
        self.scalar(Meaning::Unsigned(number), self.number_size)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Shape, E> {
        self.scalar(Meaning::Signed(number), self.number_size)
    }

    fn visit_u128<E: Error>(self, number: u128) -> Result<Shape, E> {
        self.visit_f64(number as f64)
    }

    fn visit_i128<E: Error>(self, number: i128) -> Result<Shape, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Shape, E> {
        self.scalar(Meaning::Float(number), self.number_size)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Shape, E> {
        self.scalar(Meaning::Text, text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        self.count_node(0)?;
        let mut shapes = Vec::new();
        while let Some(item) = items.next_element_seed(self)? {
            shapes.push(item);
        }
        Ok(Shape::List(shapes))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<Shape, A::Error> {
        self.count_node(0)?;
        let mut shapes = Vec::new();
        while let Some(pair) = pairs.next_entry_seed(self, self)? {
            shapes.push(pair);
        }
        Ok(Shape::Map(shapes))
    }

    /// A tag such as `!secret`, which means something to another tool and nothing to us.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Shape, A::Error> {
        let (IgnoredAny, value) = tagged.variant()?;
        value.newtype_variant_seed(self)
    }
}
