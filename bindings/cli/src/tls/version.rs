//! What the configuration of an OpenSSL release can do.

use std::fmt;

pub struct Version {
    /// Such as "OpenSSL 3.0.19".
    name: String,
    numbers: Vec<u32>,
}

impl Version {
    /// From the output of `openssl version`.
    pub fn parse(output: &str) -> Self {
        let words: Vec<_> = output.split_whitespace().take(2).collect();
        let name = words.join(" ");
        let numbers = name
            .split([' ', '.', '-', '+'])
            .skip(1)
            .map_while(|part| part.parse().ok())
            .collect();
        Self { name, numbers }
    }

    pub fn is_before(&self, major: u32, minor: u32) -> bool {
        self.numbers.as_slice() < [major, minor].as_slice()
    }

    /// Whether any TLS setting that it rejects leaves an error on the thread's queue. The next
    /// read on some other connection then takes that error for its own, and fails.
    pub fn queues_rejected_settings(&self) -> bool {
        matches!(self.numbers[..], [3, 0, ..13] | [3, 1, ..5] | [3, 2, 0])
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
