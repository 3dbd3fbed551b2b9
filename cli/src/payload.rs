//! The JSON object on a hook's standard input, read in bounded time and memory.

use std::io::{self, BufReader, Read};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::deadline;

const WAIT_FOR_STDIN: Duration = Duration::from_secs(1);
const MOST_BYTES: usize = 64 << 20;
/// A value takes about a hundred times the memory of its shortest text.
const MOST_VALUES: usize = 200_000;

/// `Null` if there is none. Stops at the end of the first value, since some harnesses leave stdin open.
pub fn read() -> Result<Value, String> {
    let stdin = Limited::new(deadline::Stdin::until_silent_for(WAIT_FOR_STDIN));
    let mut stdin = BufReader::with_capacity(64 << 10, stdin);
    match Value::deserialize(&mut serde_json::Deserializer::from_reader(&mut stdin)) {
        Ok(payload) if payload.is_object() => Ok(payload),
        Ok(_) => Err("the payload is not a JSON object".into()),
        Err(_) if stdin.get_ref().bytes == 0 => Ok(Value::Null),
        Err(error) if error.is_io() => Err(io::Error::from(error).to_string()),
        Err(error) => Err(format!("the payload is not JSON: {error}")),
    }
}

/// Fails once the JSON that passes through is over a limit.
struct Limited<R> {
    inner: R,
    bytes: usize,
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
        Self { inner, bytes: 0, values: 0, place: Place::Outside }
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.bytes += length;
        for byte in &buffer[..length] {
            match (self.place, byte) {
                (Place::Outside, b',' | b'[' | b'{') => self.values += 1,
                (Place::Outside, b'"') | (Place::AfterBackslash, _) => self.place = Place::InString,
                (Place::InString, b'"') => self.place = Place::Outside,
                (Place::InString, b'\\') => self.place = Place::AfterBackslash,
                _ => {}
            }
        }
        if self.bytes > MOST_BYTES {
            Err(io::Error::other(format!("the payload is over {} MB", MOST_BYTES >> 20)))
        } else if self.values > MOST_VALUES {
            Err(io::Error::other(format!("the payload has over {MOST_VALUES} values")))
        } else {
            Ok(length)
        }
    }
}
