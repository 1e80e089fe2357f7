//! A worker for the core or for aws-lc-rs, as the argument says. See ../../worker.h for the requests.

mod aws_lc;

use std::cell::RefCell;
use std::collections::HashMap;
use std::hint::black_box;

use pqhybrid::{DecapsulationKey, SigningKey};

/// One operation. Its argument is a message that differs on each call.
type Step = Box<dyn Fn(&[u8])>;

fn step<T>(operation: impl Fn(&[u8]) -> T + 'static) -> Option<Step> {
    Some(Box::new(move |message| drop(black_box(operation(message)))))
}

/// Only what the suites ask of the Rust interface: a base for the bindings, and for streams.
fn core(name: &'static str, operation: &str) -> Option<Step> {
    if let Ok(key) = DecapsulationKey::generate(name) {
        let public = key.public_key();
        let (_, ciphertext) = public.encapsulate().unwrap();
        return match operation {
            "encapsulate" => step(move |_| public.encapsulate().unwrap()),
            "decapsulate" => step(move |_| key.decapsulate(&ciphertext).unwrap()),
            _ => None,
        };
    }
    let key = SigningKey::generate(name).ok()?;
    match operation {
        "sign" => step(move |message| key.sign(message, b"").unwrap()),
        "hash-megabyte" => {
            let (signer, block) = (RefCell::new(key.signer(b"").unwrap()), vec![1; 1_000_000]);
            step(move |_| signer.borrow_mut().update(&block))
        }
        _ => None,
    }
}

fn main() {
    let prepare = match std::env::args().nth(1).unwrap().as_str() {
        "aws-lc-rs" => aws_lc::prepare,
        _ => core,
    };
    let mut jobs: HashMap<&str, Option<Vec<Step>>> = HashMap::new();
    let (mut message, mut counter) = ([0; 64], 0u64);
    for line in std::io::stdin().lines() {
        let (request, count) = line.unwrap().leak().split_once(' ').unwrap();
        let job = jobs.entry(request).or_insert_with(|| {
            let (names, operation) = request.split_once('/').unwrap();
            names
                .split('+')
                .map(|name| prepare(name, operation))
                .collect()
        });
        let Some(halves) = job else {
            println!("unsupported");
            continue;
        };
        for _ in 0..count.parse::<u64>().unwrap() {
            counter += 1;
            message[..8].copy_from_slice(&counter.to_le_bytes());
            halves.iter().for_each(|half| half(&message));
        }
        println!("ok");
    }
}
