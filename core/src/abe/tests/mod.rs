//! Tests that need the private parts: seeded randomness, and decryption with chosen leaves.

mod fixtures;
mod hostile;
mod language;
mod properties;
#[cfg(target_arch = "x86_64")]
mod secrets;

use super::attributes::Attributes;
use super::master_key::setup_with;
use super::{AttributeKey, MasterKey, Policy, PublicKey, ciphertext_len};
use crate::testing::Seeded;

const MESSAGE: &[u8] = b"attack at dawn";

/// An authority whose every draw is repeatable.
struct Authority {
    public: PublicKey,
    master: MasterKey,
    random: Seeded,
}

impl Authority {
    fn new(seed: &str) -> Self {
        let mut random = Seeded::new(seed.as_bytes());
        let (public, master) = setup_with(&mut random).unwrap();
        Self {
            public,
            master,
            random,
        }
    }

    fn issue(&mut self, pairs: &[(&str, &str)]) -> AttributeKey {
        let attributes = Attributes::new(pairs.iter().copied()).unwrap();
        self.master
            .issue_with(attributes, &mut self.random)
            .unwrap()
    }

    fn encrypt(&mut self, policy: &str) -> Vec<u8> {
        encrypt(&self.public, policy, MESSAGE, &mut self.random)
    }
}

fn encrypt(public: &PublicKey, policy: &str, message: &[u8], random: &mut Seeded) -> Vec<u8> {
    let policy = Policy::parse(policy).unwrap();
    let mut out = vec![0; ciphertext_len(&policy, message.len()).unwrap()];
    assert_eq!(
        public.encrypt_with(&policy, message, &mut out, random),
        Ok(out.len())
    );
    out
}

/// `a0:v OPERATOR a1:v ...`
fn chain(operator: &str, leaves: usize) -> String {
    let leaves: Vec<_> = (0..leaves).map(|index| format!("a{index}:v")).collect();
    leaves.join(&format!(" {operator} "))
}
