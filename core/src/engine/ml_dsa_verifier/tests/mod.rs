//! A verifier is wrong in silence, so every verdict here is compared with those of the engines.

mod edges;
mod hashing;
mod model;
mod seeded;

use super::Verifier;
use crate::engine::hash::Shake256;
use crate::engine::ml_dsa::{aws_lc, mu, portable};
use crate::parameters::MlDsa;
use crate::testing::{cases, unhex, vectors};

const SETS: [MlDsa; 3] = [MlDsa::MlDsa44, MlDsa::MlDsa65, MlDsa::MlDsa87];

/// One public key, in each implementation.
struct Judges {
    tr: mu::Tr,
    /// `None` on a processor without AVX2, where only the engines are compared.
    ours: Option<Verifier>,
    aws_lc: aws_lc::Public,
    portable: portable::Public,
}

impl Judges {
    fn new(set: MlDsa, key: &[u8]) -> Self {
        let ours = Verifier::new(set, key);
        assert_eq!(ours.is_some(), is_x86_feature_detected!("avx2"));
        let is_ci = std::env::var_os("CI").is_some();
        assert!(ours.is_some() || !is_ci, "CI needs a processor with AVX2");
        Self {
            tr: mu::tr(key),
            ours,
            aws_lc: aws_lc::Public::new(set, key).unwrap(),
            portable: portable::Public::new(set, key).unwrap(),
        }
    }

    /// The verdict that our verifier, AWS-LC and libcrux all give.
    #[track_caller]
    fn verdict(&self, message: &[u8], signature: &[u8]) -> bool {
        let mu = mu::of(&self.tr, b"", message);
        self.agreed(
            &mu,
            signature,
            self.portable.verifies(message, signature, b""),
        )
    }

    #[track_caller]
    fn agreed(&self, mu: &mu::Mu, signature: &[u8], portable: bool) -> bool {
        assert_eq!(self.aws_lc.verifies_mu(mu, signature), portable, "AWS-LC");
        if let Some(ours) = &self.ours {
            let mu = |tr: &mu::Tr| {
                assert_eq!(*tr, self.tr);
                *mu
            };
            assert_eq!(ours.verifies(&mu, signature), portable, "our verifier");
        }
        portable
    }
}

// NIST's signatures have no context prefix, so they can only be met from mu.
#[test]
#[ignore = "needs the public vectors"]
fn nist_verification() {
    let file = vectors("nist/mldsa_verify");
    for case in cases(&file) {
        let verdict = internal_verdict(&unhex(&case["pk"]), case);
        assert_eq!(case["testPassed"], verdict);
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn nist_signatures() {
    let file = vectors("nist/mldsa_sign");
    for case in cases(&file) {
        let expanded = unhex(&case["sk"]);
        let set = SETS.iter().find(|set| set.expanded_len() == expanded.len());
        let key = aws_lc::Private::from_expanded(*set.unwrap(), &expanded).unwrap();
        assert!(internal_verdict(key.public_key(), case));
    }
}

fn internal_verdict(key: &[u8], case: &serde_json::Value) -> bool {
    let set = SETS.iter().find(|set| set.public_key_len() == key.len());
    let judges = Judges::new(*set.unwrap(), key);
    let mu = Shake256::of(&[&judges.tr, &unhex(&case["message"])]).finish_public();
    let signature = unhex(&case["signature"]);
    judges.agreed(
        &mu,
        &signature,
        judges.portable.verifies_mu(&mu, &signature),
    )
}

#[test]
fn a_key_of_the_wrong_length_makes_no_verifier() {
    for set in SETS {
        for len in [0, set.public_key_len() - 1, set.public_key_len() + 1] {
            assert!(Verifier::new(set, &vec![0; len]).is_none());
        }
    }
}
