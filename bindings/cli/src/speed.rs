//! `speed`: how fast each operation runs on this machine, on one thread.

use std::hint::black_box;
use std::time::{Duration, Instant};

use pqhybrid::{AgreementKey, Algorithm, DecapsulationKey, Kind, PrivateKey, SigningKey, Status};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::text;

const MEGABYTE: usize = 1_000_000;

#[derive(clap::Args)]
pub struct Speed {
    /// Names from `pqhybrid list`; without any, the hybrids that are not legacy
    #[arg(value_name = "ALGORITHM")]
    algorithms: Vec<String>,
    /// How long to repeat each operation
    #[arg(long, default_value = "0.2", value_parser = crate::seconds)]
    seconds: Duration,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

type Operation = (&'static str, Box<dyn FnMut(u64) -> pqhybrid::Result<()>>);

impl Speed {
    pub fn run(self) -> Result {
        let algorithms: Vec<_> = if self.algorithms.is_empty() {
            Algorithm::all()
                .iter()
                .filter(|a| a.is_hybrid() && a.status() != Status::Legacy)
                .collect()
        } else {
            self.algorithms
                .iter()
                .map(|name| Algorithm::find(name))
                .collect::<pqhybrid::Result<_>>()?
        };
        let width = algorithms
            .iter()
            .map(|a| a.name().len())
            .fold("ALGORITHM".len(), usize::max);
        if !self.json {
            text::line(&format!(
                "{:width$}  {:11}  {:>12}  {:>10}",
                "ALGORITHM", "OPERATION", "MICROSECONDS", "PER SECOND"
            ))?;
        }
        let mut results = Vec::new();
        for algorithm in algorithms {
            for (operation, mut run) in operations(algorithm)? {
                let seconds = self.time(&mut run)?;
                let (name, micros, rate) = (algorithm.name(), seconds * 1e6, 1.0 / seconds);
                if self.json {
                    results.push(
                        json!({"algorithm": name, "operation": operation, "microseconds": micros}),
                    );
                } else {
                    text::line(&format!(
                        "{name:width$}  {operation:11}  {micros:12.1}  {rate:10.1}"
                    ))?;
                }
            }
        }
        if self.json {
            text::json(&json!({"engine": pqhybrid::ENGINE, "results": results}))
        } else {
            Ok(())
        }
    }

    /// The mean, in seconds.
    fn time(&self, run: &mut dyn FnMut(u64) -> pqhybrid::Result<()>) -> Result<f64> {
        let (start, mut count) = (Instant::now(), 0);
        while count == 0 || start.elapsed() < self.seconds {
            run(count)?;
            count += 1;
        }
        Ok(start.elapsed().as_secs_f64() / count as f64)
    }
}

fn operation<T>(
    name: &'static str,
    mut run: impl FnMut(u64) -> pqhybrid::Result<T> + 'static,
) -> Operation {
    (name, Box::new(move |count| black_box(run(count)).map(drop)))
}

fn operations(algorithm: &'static Algorithm) -> Result<Vec<Operation>> {
    let key = PrivateKey::generate(algorithm)?;
    let mut operations = vec![operation("keygen", move |_| {
        PrivateKey::generate(algorithm)
    })];
    match algorithm.kind() {
        Kind::Signature => {
            let key = SigningKey::try_from(key)?;
            let (public, signature) = (key.public_key(), key.sign(b"message", b"")?);
            let signer = algorithm
                .can_stream()
                .then(|| key.signer(b""))
                .transpose()?;
            // ML-DSA's time depends on the message, so it varies.
            operations.push(operation("sign", move |count| {
                key.sign(&count.to_le_bytes(), b"")
            }));
            operations.push(operation("verify", move |_| {
                public.verify(b"message", &signature, b"")
            }));
            if let Some(mut signer) = signer {
                let chunk = vec![1; MEGABYTE];
                operations.push(operation("hash 1 MB", move |_| {
                    black_box(&mut signer).update(&chunk);
                    Ok(())
                }));
            }
        }
        Kind::Kem => {
            let key = DecapsulationKey::try_from(key)?;
            let public = key.public_key();
            let (_, ciphertext) = public.encapsulate()?;
            operations.push(operation("encapsulate", move |_| public.encapsulate()));
            operations.push(operation("decapsulate", move |_| {
                key.decapsulate(&ciphertext)
            }));
        }
        Kind::Agreement => {
            let key = AgreementKey::try_from(key)?;
            let peer = AgreementKey::generate(algorithm.name())?.public_key();
            operations.push(operation("agree", move |_| key.agree(&peer)));
        }
        kind => {
            return Err(Failure::usage(format!(
                "cannot time an algorithm of kind {kind}"
            )));
        }
    }
    Ok(operations)
}
