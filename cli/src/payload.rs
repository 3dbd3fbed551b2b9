//! The JSON object on a hook's standard input, read in bounded time and memory.

use std::io::{self, BufReader, Read};
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use signet_harness::row;

use crate::deadline;

const WAIT_FOR_STDIN: Duration = Duration::from_secs(1);
const MOST_BYTES: usize = 64 << 20;
/// A value takes about a hundred times the memory of its shortest text.
const MOST_VALUES: usize = 200_000;

/// `Null` if there is none. Stops at the end of the first value, since some harnesses leave stdin open.
pub fn read() -> Result<Value, String> {
    let stdin = Limited::new(deadline::Stdin::until_silent_for(WAIT_FOR_STDIN));
    let mut stdin = BufReader::with_capacity(64 << 10, stdin);
    // The end is found first, since a lone surrogate must be mended before the value can be parsed.
    let ended = IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(&mut stdin));
    let bytes = stdin.into_inner().bytes;
    match ended.and_then(|_| first_value(&bytes)) {
        Ok(payload) if payload.is_object() => Ok(payload),
        Ok(_) => Err("the payload is not a JSON object".into()),
        Err(_) if bytes.is_empty() => Ok(Value::Null),
        Err(error) if error.is_io() => Err(io::Error::from(error).to_string()),
        Err(error) => Err(format!("the payload is not JSON: {error}")),
    }
}

fn first_value(bytes: &[u8]) -> serde_json::Result<Value> {
    let json = String::from_utf8_lossy(bytes);
    Value::deserialize(&mut serde_json::Deserializer::from_str(&row::without_lone_surrogates(&json)))
}

/// Keeps the JSON that passes through, and fails once it is over a limit.
struct Limited<R> {
    inner: R,
    bytes: Vec<u8>,
    values: usize,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    Outside,
    InString,
    AfterBackslash,
}

impl<R> Limited<R> {
    fn new(inner: R) -> Self {
        Self { inner, bytes: Vec::new(), values: 0, place: Place::Outside }
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.bytes.extend_from_slice(&buffer[..length]);
        for byte in &buffer[..length] {
            match (self.place, byte) {
                (Place::Outside, b',' | b'[' | b'{') => self.values += 1,
                (Place::Outside, b'"') | (Place::AfterBackslash, _) => self.place = Place::InString,
                (Place::InString, b'"') => self.place = Place::Outside,
                (Place::InString, b'\\') => self.place = Place::AfterBackslash,
                _ => {}
            }
        }
        if self.bytes.len() > MOST_BYTES {
            Err(io::Error::other(format!("the payload is over {} MB", MOST_BYTES >> 20)))
        } else if self.values > MOST_VALUES {
            Err(io::Error::other(format!("the payload has over {MOST_VALUES} values")))
        } else {
            Ok(length)
        }
    }
}
