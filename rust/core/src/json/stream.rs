//! Reads one JSON value from a pipe that its writer may never close.

use std::io::Read;
use std::sync::mpsc;
use std::time::Duration;

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{Error, Result};

pub const MAX_BYTES: usize = 64 << 20;

/// Returns as soon as a whole value has arrived, and gives up after `patience`.
pub fn read_value(pipe: impl Read + Send + 'static, patience: Duration) -> Result<Value> {
    let (sender, receiver) = mpsc::channel();
    // A blocked read cannot be cancelled. The thread is left behind, and ends with the process.
    std::thread::Builder::new().spawn(move || sender.send(read_whole(pipe)))?;
    let bytes = (receiver.recv_timeout(patience))
        .map_err(|_| Error::Invalid(format!("no whole JSON value arrived within {patience:?}")))??;
    parse(&bytes)
}

fn read_whole(mut pipe: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut chunk = [0; 8192];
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
        assert_eq!(read_value(reader, Duration::from_secs(60))?, json!({"a": {"b": "}"}}));
        Ok(())
    }

    #[test]
    fn drops_half_an_emoji_and_keeps_a_whole_one() -> Result<()> {
        assert_eq!(parse(br#"["a\ud83d b\ud83d\ude00 \\ud83d"]"#)?, json!(["a b😀 \\ud83d"]));
        Ok(())
    }
}
