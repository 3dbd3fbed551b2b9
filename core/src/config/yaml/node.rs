//! A YAML document as a tree. Unlike serde_yaml's own, it keeps repeated keys, where each key stood, and
//! how each scalar was written, so that `1.10` is still `1.10` where text is wanted.

pub const MERGE_KEY: &str = "<<";

#[derive(Debug, Clone)]
pub enum Node {
    Scalar(Scalar),
    List(Vec<Node>),
    Map(Vec<Pair>),
}

#[derive(Debug, Clone)]
pub struct Scalar {
    pub text: String,
    pub meaning: Meaning,
    /// In bytes from the start of the document. A scalar with escapes or of several lines has none.
    pub offset: Option<usize>,
}

/// What a scalar is where its type is not given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text,
}

#[derive(Debug, Clone)]
pub struct Pair {
    /// Empty if the key is itself a list or a map.
    pub key: String,
    pub value: Node,
    /// Of the key.
    pub offset: Option<usize>,
}

impl Pair {
    pub fn new(key: &str, value: Node) -> Self {
        Self { key: key.into(), value, offset: None }
    }

    pub fn line_in(&self, document: &str) -> Option<usize> {
        line_at(document, self.offset?)
    }
}

pub(super) fn line_at(document: &str, offset: usize) -> Option<usize> {
    Some(memchr::memchr_iter(b'\n', document.as_bytes().get(..offset)?).count() + 1)
}

impl Node {
    pub fn null() -> Self {
        Self::Scalar(Scalar { text: String::new(), meaning: Meaning::Null, offset: None })
    }

    /// A map of one pair.
    pub fn single(key: &str, value: Self) -> Self {
        Self::Map(vec![Pair::new(key, value)])
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Scalar(Scalar { meaning: Meaning::Null, .. }))
    }

    pub fn is_map(&self) -> bool {
        matches!(self, Self::Map(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Scalar(Scalar { meaning: Meaning::Bool(flag), .. }) => Some(*flag),
            _ => None,
        }
    }

    /// None unless it is a map.
    pub fn pairs(&self) -> &[Pair] {
        match self {
            Self::Map(pairs) => pairs,
            Self::Scalar(_) | Self::List(_) => &[],
        }
    }

    pub fn pairs_at_any_depth(&self) -> Vec<&Pair> {
        self.with_descendants().into_iter().flat_map(Self::pairs).collect()
    }

    /// The scalars at any depth, without the keys.
    pub fn texts(&self) -> Vec<&str> {
        let scalars = self.with_descendants().into_iter().filter_map(|node| match node {
            Self::Scalar(scalar) => Some(scalar.text.as_str()),
            Self::List(_) | Self::Map(_) => None,
        });
        scalars.collect()
    }

    fn with_descendants(&self) -> Vec<&Self> {
        let mut nodes = vec![self];
        let mut visited = 0;
        while let Some(node) = nodes.get(visited).copied() {
            match node {
                Self::Scalar(_) => {}
                Self::List(items) => nodes.extend(items),
                Self::Map(pairs) => nodes.extend(pairs.iter().map(|pair| &pair.value)),
            }
            visited += 1;
        }
        nodes
    }
}
