//! Reads one JSON value from a pipe that its writer may never close.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{Error, Result};

pub const MAX_BYTES: usize = 64 << 20;

/// Returns as soon as a whole value has arrived on standard input, and gives up after `patience`.
pub fn read_value(patience: Duration) -> Result<Value> {
    parse(&read_whole(Impatient { pipe: io::stdin(), deadline: Instant::now() + patience })?)
}

struct Impatient {
    pipe: io::Stdin,
    deadline: Instant,
}

impl Read for Impatient {
    #[cfg(unix)]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, poll};
        let left = self.deadline.saturating_duration_since(Instant::now());
        let timeout = left.try_into().map_err(io::Error::other)?;
        if left.is_zero() || poll(&mut [PollFd::new(&self.pipe, PollFlags::IN)], Some(&timeout))? == 0 {
            return Err(io::Error::new(io::ErrorKind::TimedOut, "no whole JSON value arrived in time"));
        }
        // Past the standard library's buffer, which `poll` cannot see into.
        Ok(rustix::io::read(&self.pipe, buffer)?)
    }

    /// Without `poll`, only the host's own timeout ends a read that gets nothing.
    #[cfg(not(unix))]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if Instant::now() > self.deadline { Err(io::ErrorKind::TimedOut.into()) } else { self.pipe.read(buffer) }
    }
}

fn read_whole(mut pipe: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut chunk = [0; 16384];
    loop {
        let count = pipe.read(&mut chunk)?;
        bytes.extend_from_slice(&chunk[..count]);
        if bytes.len() > MAX_BYTES {
            // Keep reading, or the host would report a broken pipe.
            std::io::copy(&mut pipe, &mut std::io::sink())?;
            return Err(Error::Invalid(format!("the payload is larger than {} MiB", MAX_BYTES >> 20)));
        }
        let may_be_whole = chunk[..count].trim_ascii_end().ends_with(b"}");
        if count == 0 || (may_be_whole && !serde_json::from_slice::<IgnoredAny>(&bytes).is_err_and(|e| e.is_eof())) {
            return Ok(bytes);
        }
    }
}

fn parse(bytes: &[u8]) -> Result<Value> {
    let text = String::from_utf8_lossy(bytes);
    serde_json::from_str(&text)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&text)))
        .map_err(|error| Error::Invalid(format!("the payload is not JSON: {error}")))
}

/// A JavaScript host that cuts a string inside an emoji sends half of a pair, which serde refuses.
fn without_lone_surrogates(json: &str) -> String {
    let escapes = regex_lite::Regex::new(r"(?i)(\\ud[89ab]..\\ud[c-f]..|\\\\)|\\ud[89a-f]..").expect("is tested");
    escapes.replace_all(json, "$1").into_owned()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use serde_json::json;

    use super::*;

    #[test]
    fn answers_while_the_pipe_stays_open() -> Result<()> {
        let (reader, mut writer) = std::io::pipe()?;
        writer.write_all(br#"{"a": {"b": "}"}}"#)?;
        assert_eq!(parse(&read_whole(reader)?)?, json!({"a": {"b": "}"}}));
        Ok(())
    }

    #[test]
    fn drops_half_an_emoji_and_keeps_a_whole_one() -> Result<()> {
        assert_eq!(parse(br#"["a\ud83d b\ud83d\ude00 \\ud83d"]"#)?, json!(["a b😀 \\ud83d"]));
        Ok(())
    }
}
