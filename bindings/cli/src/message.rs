//! A message to sign or verify, read exactly once.
//!
//! Ed25519 hashes a message twice, and one that changes in between gives the key away. So a file
//! is never mapped or read again.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use pqhybrid::Algorithm;

use crate::failure::{Context, Failure, Result};
use crate::progress::Progress;
use crate::{input, system, text};

/// For algorithms that need the whole message in memory.
pub const MAX_WHOLE_LEN: usize = 1 << 30;
const CHUNK_LEN: usize = 256 << 10;
const CHUNKS_IN_FLIGHT: usize = 16;

pub struct Message {
    path: PathBuf,
    file: File,
    progress: Progress,
}

impl Message {
    /// Progress shows from now until the message is dropped.
    pub fn open(path: &Path, verb: &'static str) -> Result<Self> {
        let file = input::open(path)?;
        system::widen_pipe(&file);
        let progress = Progress::start(verb, input::known_len(&file), file.is_terminal());
        Ok(Self {
            path: path.to_owned(),
            file,
            progress,
        })
    }

    fn is_known_to_exceed(&self, limit: usize) -> bool {
        input::known_len(&self.file).is_some_and(|len| len > limit as u64)
    }

    /// Hands over each chunk in turn, for as long as `consume` answers that it wants more. A second
    /// thread reads ahead, so hashing need not wait.
    pub fn for_each_chunk(&self, mut consume: impl FnMut(&[u8]) -> Result<bool>) -> Result {
        let (send_full, full) = mpsc::channel();
        let (send_spare, spare) = mpsc::channel();
        let file = self.file.try_clone().in_file(&self.path)?;
        // Not joined: after a failure it may be waiting for a writer that never comes.
        thread::Builder::new().spawn(move || read_ahead(&file, &spare, &send_full))?;
        loop {
            // Only a short chunk ends the message, so a reader that died cannot truncate it.
            let chunk = full
                .recv()
                .map_err(io::Error::other)
                .flatten()
                .in_file(&self.path)?;
            let wants_more = consume(&chunk)?;
            self.progress.advance(chunk.len());
            if chunk.len() < CHUNK_LEN || !wants_more {
                return Ok(());
            }
            // The reader is gone once it has seen the end.
            let _ = send_spare.send(chunk);
        }
    }
}

fn read_ahead(
    file: &File,
    spare: &mpsc::Receiver<Vec<u8>>,
    full: &mpsc::Sender<io::Result<Vec<u8>>>,
) {
    let fresh = (0..CHUNKS_IN_FLIGHT).map(|_| vec![0; CHUNK_LEN]);
    for mut chunk in fresh.chain(spare) {
        let read = input::fill(file, &mut chunk);
        let more = matches!(read, Ok(CHUNK_LEN));
        let chunk = read.map(|len| {
            chunk.truncate(len);
            chunk
        });
        if full.send(chunk).is_err() || !more {
            return;
        }
    }
}

/// One copy of a message, given up once it passes `limit`.
pub struct Whole {
    pub bytes: Option<Vec<u8>>,
    limit: usize,
}

impl Whole {
    pub fn new(message: &Message, limit: usize) -> Self {
        Self {
            bytes: (!message.is_known_to_exceed(limit)).then(Vec::new),
            limit,
        }
    }

    pub fn push(&mut self, chunk: &[u8]) -> Result {
        self.bytes
            .take_if(|bytes| bytes.len() + chunk.len() > self.limit);
        if let Some(bytes) = &mut self.bytes {
            bytes
                .try_reserve(chunk.len())
                .map_err(|_| Failure::usage("the message does not fit in memory"))?;
            bytes.extend_from_slice(chunk);
        }
        Ok(())
    }
}

/// Said before the message is read, which may take minutes.
pub fn check_context(algorithms: &[&Algorithm], context: &[u8]) -> Result {
    match algorithms.first() {
        Some(first) if !context.is_empty() && !algorithms.iter().any(|a| a.takes_context()) => {
            Err(Failure::usage(format!("{first} takes no context")))
        }
        _ => Ok(()),
    }
}

pub fn too_long(algorithm: &Algorithm) -> Failure {
    Failure::usage(format!(
        "{algorithm} needs the whole message in memory, which is limited to {}; \
         for more, use an algorithm that streams, such as ML-DSA or a composite",
        text::size(MAX_WHOLE_LEN)
    ))
}
